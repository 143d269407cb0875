#include <string.h>

#include "tui/admin/commands/commands.h"
#include "tui/kit/command.h"
#include "tui/kit/passphrase.h"
#include "tui/kit/person_keys.h"

bool passphrase_command(struct invocation *call, struct error *err)
{
    struct {
        char old[PASSPHRASE_MAX], new[PASSPHRASE_MAX], again[PASSPHRASE_MAX];
    } typed = { 0 };
    bool ok = (keys_exist() || fail(err, ERR_SETTINGS, "Set Airlock up first: airlock init")) &&
              (!keys_locked() || input_passphrase("Present passphrase: ", typed.old, err)) &&
              input_passphrase("New passphrase (empty for none): ", typed.new, err) &&
              input_passphrase("The same again: ", typed.again, err) &&
              (strcmp(typed.new, typed.again) == 0 ||
               fail(err, ERR_FAILED, "The two differ, so nothing was changed. Try again.")) &&
              keys_set_passphrase(typed.old, typed.new, err);
    sodium_memzero(&typed, sizeof typed);
    call->result = json_pack("{sb}", "passphrase", keys_locked());
    if (ok)
        say(call, "%s\n",
            keys_locked() ? "Each approval now needs the passphrase. It cannot be recovered."
                          : "Approvals need no passphrase.");
    return ok;
}
