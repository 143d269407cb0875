/* `airlock audit export` and `airlock audit checkpoint`. The rest is in audit/command.c. */
#include <string.h>
#include <unistd.h>

#include "tui/admin/audit/action.h"
#include "tui/admin/audit/checkpoint.h"
#include "tui/admin/audit/report.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/new_file.h"
#include "tui/kit/escape.h"
#include "tui/kit/passphrase.h"
#include "tui/kit/person_keys.h"
#include "tui/kit/phrases.h"

static bool export(struct audit_run *run, struct error *err)
{
    struct invocation *call = run->call;
    bool to_file = run->argument != NULL && strcmp(run->argument, "-") != 0;
    struct report report = { run->log, run->filter, option(call, "format"),
                             to_file ? run->argument : NULL,
                             .public_only = option(call, "public") != NULL };
    if (call->json && !to_file)
        return wrong_usage(call, err, "With --json, name a file for the export.");
    if (to_file && !new_file_consent(call, report.path, err))
        return false;
    if (!report_export(&report, call->client, call->arena, err))
        return false;
    const char *path = escape_line(to_file ? report.path : "standard output", call->arena);
    call->result = json_pack("{ss ss sI}", "file", path, "format", report.format, "records",
                             (json_int_t)report.count);
    remark(call, "Wrote %s to %s.%s\n", counted(report.count, "record", call->arena), path,
           report.public_only ? "" : " It holds private drafts too; --public leaves them out.");
    return true;
}

/* Gives the public key. */
static const char *sign_checkpoint(const struct checkpoint *head, const char *path,
                                   struct arena *arena, struct error *err)
{
    char passphrase[PASSPHRASE_MAX] = "";
    const char *key = NULL;
    if (!keys_locked() || input_passphrase("Passphrase: ", passphrase, err))
        key = checkpoint_write(head, path, passphrase, arena, err);
    sodium_memzero(passphrase, sizeof passphrase);
    return key;
}

/* An older checkpoint in its place is checked first, so that a new one never hides a rollback. */
static bool checkpoint(struct audit_run *run, struct error *err)
{
    struct invocation *call = run->call;
    const char *path = run->argument;
    const char *older = access(path, F_OK) == 0 ? path : NULL;
    struct verdict verdict;
    if (!audit_check(run, NULL, older, &verdict, err))
        return false;
    const char *key = sign_checkpoint(&verdict.head, path, call->arena, err);
    if (key == NULL)
        return false;
    json_object_set_new(call->result, "public_key", json_string(key));
    say(call,
        "Wrote a checkpoint of %s to %s, with its .minisig and .pub files.\n"
        "Keep them away from this computer. They hold nothing private.\n\n"
        "To check the log:         airlock audit verify --checkpoint FILE\n"
        "To check the checkpoint:  minisign -Vm FILE -P %s\n",
        counted(verdict.head.seq, "record", call->arena), escape_line(path, call->arena), key);
    return true;
}

static const struct audit_action actions[] = {
    { "export", 0, 1, true, AUDIT_FILTERS "format public ", export },
    { "checkpoint", 1, 1, false, "", checkpoint },
    { 0 },
};

bool audit_command(struct invocation *call, struct error *err)
{
    return audit_action_run(call, actions, err);
}
