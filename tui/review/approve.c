#include "tui/review/approve.h"

#include <ctype.h>
#include <string.h>

#include "tui/kit/passphrase.h"
#include "tui/kit/person_keys.h"
#include "tui/review/review_watch.h"

static bool sign_with_passphrase(const char *draft, const char *digest,
                                 const Pb__Schedule *schedule,
                                 uint8_t signature[static crypto_sign_BYTES], struct error *err)
{
    char passphrase[PASSPHRASE_MAX] = "";
    bool ok = true;
    if (keys_locked())
        ok = input_passphrase("Passphrase: ", passphrase, err);
    if (ok)
        ok = person_sign(draft, digest, schedule, passphrase, signature, err);
    sodium_memzero(passphrase, sizeof passphrase);
    return ok;
}

bool approve_sign(struct invocation *call, struct error *err)
{
    const char *draft = call->args[call->arg_count - 1];
    Pb__Schedule *schedule = NULL;
    if (strcmp(call->command->name, "watch") == 0) {
        if (call->arg_count != 2)
            return wrong_usage(call, err, "Name the draft that is to be watched.");
        schedule = watch_schedule_of_command(call, err);
        if (schedule == NULL)
            return false;
    }
    if (option(call, "digest") == NULL)
        return wrong_usage(call, err, "Give the digest of the text that you read, with --digest.");
    char *digest = arena_strdup(call->arena, option(call, "digest"));
    for (char *at = digest; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);

    /* So that nobody types a passphrase only to hear that Airlock cannot start. */
    if (!client_connect(call->client, err))
        return false;
    uint8_t signature[crypto_sign_BYTES];
    if (!sign_with_passphrase(draft, digest, schedule, signature, err))
        return false;

    Pb__Decision decision = PB__DECISION__INIT;
    decision.draft = draft;
    decision.digest = digest;
    decision.signature = bytes_of(signature, sizeof signature);
    Pb__Outcome outcome = PB__OUTCOME__INIT;
    watch_fill_outcome(&outcome, &decision, schedule, call->arena);
    return monitor_tell(MONITOR(FINISHED, finished, &outcome), err);
}
