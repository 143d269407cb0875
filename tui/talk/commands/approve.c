#include <ctype.h>

#include "tui/kit/input.h"
#include "tui/kit/person_keys.h"
#include "tui/talk/command_output.h"

static bool run(struct invocation *call, struct error *err)
{
    if (option(call, "digest") == NULL)
        return wrong_usage(call, err, "Give the digest of the text that you read, with --digest.");
    char *digest = arena_strdup(call->arena, option(call, "digest"));
    for (char *at = digest; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);
    uint8_t signature[crypto_sign_BYTES];
    Pb__Decision decision = PB__DECISION__INIT;
    decision.draft = call->args[0];
    decision.digest = digest;
    decision.signature = bytes_of(signature, sizeof signature);
    char passphrase[PASSPHRASE_MAX] = "";
    bool ok = client_connect(call->client, err) &&
              (!keys_locked() || input_passphrase("Passphrase: ", passphrase, err)) &&
              person_sign(decision.draft, digest, passphrase, signature, err);
    sodium_memzero(passphrase, sizeof passphrase);
    return ok && print_turn(call, REQUEST(APPROVE, approve, &decision), err);
}

const struct command approve_command = {
    "approve",
    GROUP_AIRLOCK,
    "DRAFT --digest HEX",
    "Sign a draft, and start a web conversation from its text alone",
    { { "digest", "HEX", "The SHA-256 of the text, as shown with the draft" } },
    1,
    1,
    run,
};
