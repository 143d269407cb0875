#include "tui/admin/audit/verify.h"
#include "tui/admin/backup/archive.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/new_file.h"
#include "tui/kit/command.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"

/* A backup matters most when the disk is full or failing, so nothing but the copy may stop it. */
static void record_and_check(struct invocation *call, sqlite3 *log, const char *path)
{
    struct error err;
    struct verdict verdict;
    bool recorded = new_file_record(call->client, PB__NOTE__KIND__BACKUP, path, call->arena, &err);
    if (!recorded)
        remark(call, "This backup is not in the audit log. %s\n", err.message);
    bool checked = verify_home(log, NULL, &verdict, &err);
    if (checked)
        stored_check_pages(log, &verdict);
    bool intact = checked && verdict.problem == NULL;
    if (!intact)
        remark(call, "The audit log or its database is damaged, so keep your older backups. "
                     "Restoring this one may need --unverified, and may fail.\n");
    call->result = json_pack("{ss sb sb}", "file", escape_line(path, call->arena), "recorded",
                             recorded, "verified", intact);
}

bool backup_command(struct invocation *call, struct error *err)
{
    const char *path = call->args[0];
    struct archive_totals totals = { 0 };
    struct new_file file = { .fd = -1 };
    sqlite3 *log;
    bool ok = log_open(&log, call->client, err);
    if (ok)
        ok = new_file_begin(&file, path, call->arena, err);
    if (ok) {
        record_and_check(call, log, path);
        ok = archive_pack(log, file.temporary, file.fd, &totals, err);
    }
    ok = new_file_end(&file, ok, err);
    sqlite3_close(log);
    if (!ok)
        return false;
    json_object_set_new(call->result, "left_out", json_integer((json_int_t)totals.left_out));
    say(call,
        "Backed up the conversations, the audit log and %s to %s.\n"
        "It holds your keys and all that is private, and is not encrypted. Keep it safe.\n",
        counted(totals.files, "file", call->arena), escape_line(path, call->arena));
    if (totals.left_out > 0)
        say(call, "Left out of the assistant's working files: %s (links, or unreadable).\n",
            counted(totals.left_out, "item", call->arena));
    return true;
}
