#include "tui/admin/backup/backup.h"

#include <string.h>
#include <unistd.h>

#include "tui/admin/commands/commands.h"
#include "tui/admin/new_file.h"
#include "tui/kit/command.h"
#include "tui/kit/escape.h"
#include "tui/kit/passphrase.h"

/* All that the person types, in one place so that it is wiped in one step. */
struct typed {
    char passphrase[PASSPHRASE_MAX];
    char again[PASSPHRASE_MAX];
};

static bool ask_passphrase(struct typed *typed, struct error *err)
{
    if (!input_passphrase("Passphrase for this backup: ", typed->passphrase, err))
        return false;
    if (typed->passphrase[0] == '\0')
        return fail(err, ERR_USAGE,
                    "The passphrase is empty, so no backup was made. Give one, or leave out "
                    "--encrypt.");
    if (!isatty(STDIN_FILENO)) /* a script makes no typing mistakes */
        return true;
    if (!input_passphrase("The same again: ", typed->again, err))
        return false;
    if (strcmp(typed->passphrase, typed->again) != 0)
        return fail(err, ERR_FAILED, "The two differ, so no backup was made. Try again.");
    return true;
}

static bool make(struct invocation *call, struct typed *typed, struct error *err)
{
    struct backup backup = { .path = call->args[0] };
    bool encrypted = option(call, "encrypt") != NULL;
    if (encrypted) {
        if (!ask_passphrase(typed, err))
            return false;
        backup.passphrase = typed->passphrase;
    }
    if (!backup_make(&backup, call->client, call->arena, err))
        return false;
    call->result = json_pack("{ss sb sb sI sb}", "file", escape_line(backup.path, call->arena),
                             "recorded", backup.recorded, "verified", backup.verified, "left_out",
                             (json_int_t)backup.totals.left_out, "encrypted", encrypted);
    remark(call, "%s", backup_warnings(&backup, call->arena));
    say(call, "%s", backup_words(&backup, call->arena));
    if (!encrypted)
        say(call, "To protect a backup with a passphrase, add --encrypt.\n");
    return true;
}

bool backup_command(struct invocation *call, struct error *err)
{
    if (!new_file_consent(call, call->args[0], err))
        return false;
    struct typed typed = { 0 };
    bool ok = make(call, &typed, err);
    sodium_memzero(&typed, sizeof typed);
    return ok;
}
