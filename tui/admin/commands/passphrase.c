#include <string.h>

#include "tui/admin/commands/commands.h"
#include "tui/kit/command.h"
#include "tui/kit/passphrase.h"
#include "tui/kit/person_keys.h"

/* All that the person types, in one place so that it is wiped in one step. */
struct typed {
    char old[PASSPHRASE_MAX];
    char new[PASSPHRASE_MAX];
    char again[PASSPHRASE_MAX];
};

static bool ask_and_change(struct typed *typed, struct error *err)
{
    if (!keys_exist())
        return fail(err, ERR_SETTINGS, "Set Airlock up first: airlock init");
    if (keys_locked() && !input_passphrase("Present passphrase: ", typed->old, err))
        return false;
    if (!input_passphrase("New passphrase (empty for none): ", typed->new, err))
        return false;
    if (!input_passphrase("The same again: ", typed->again, err))
        return false;
    if (strcmp(typed->new, typed->again) != 0)
        return fail(err, ERR_FAILED, "The two differ, so nothing was changed. Try again.");
    return keys_set_passphrase(typed->old, typed->new, err);
}

bool passphrase_command(struct invocation *call, struct error *err)
{
    struct typed typed = { 0 };
    bool ok = ask_and_change(&typed, err);
    sodium_memzero(&typed, sizeof typed);
    call->result = json_pack("{sb}", "passphrase", keys_locked());
    if (!ok)
        return false;
    if (keys_locked())
        say(call, "Each approval now needs the passphrase. It cannot be recovered.\n");
    else
        say(call, "Approvals need no passphrase.\n");
    return true;
}
