#include "tui/admin/audit/export_dialog.h"

#include <time.h>

#include "tui/admin/audit/report.h"
#include "tui/kit/consent.h"
#include "tui/kit/escape.h"
#include "tui/kit/path_dialog.h"
#include "tui/kit/phrases.h"
#include "tui/kit/synced.h"

static void ask_where(struct app *app, struct report wanted, struct arena *arena)
{
    char day[sizeof "2027-03-14"] = "";
    time_t now = time(NULL);
    strftime(day, sizeof day, "%F", localtime(&now));
    struct dialog where = { .title = "Name of the new file" };
    where.answer = arena_printf(arena, "~/airlock-audit-%s.%s", day, wanted.format);
    for (;;) {
        struct report report = wanted;
        struct error err;
        report.path = dialog_ask_path(app, &where, arena);
        if (report.path == NULL)
            return;
        if (file_looks_synced(report.path) && !consent_by_dialog(app, report.path, &err))
            continue;
        if (report_export(&report, app->client, arena, &err)) {
            const char *records = counted(report.count, "record", arena);
            const char *path = escape_line(report.path, arena);
            dialog_tell(app, "Exported", arena_printf(arena, "Wrote %s to %s", records, path));
            return;
        }
        dialog_error(app, &err);
    }
}

void audit_export_ask(struct app *app, struct arena *arena)
{
    static const char *const formats[] = { "html", "csv", "jsonl" };
    enum { FOR_ME, FOR_OTHERS };
    struct dialog how = { "Export the whole record",
                          .choices = CHOICES("A report to read (HTML)", "A spreadsheet (CSV)",
                                             "A copy that can be checked (JSON Lines)") };
    struct dialog what = { "Who is it for?",
                           .choices = CHOICES("Me: with private drafts and originals",
                                              "Someone else: without them") };
    int format = dialog_choose(app, how);
    if (format < 0)
        return;
    int reader = dialog_choose(app, what);
    if (reader < 0)
        return;
    struct report report = { .format = formats[format], .public_only = reader == FOR_OTHERS };
    struct error err;
    if (log_open(&report.log, app->client, &err))
        ask_where(app, report, arena);
    else
        dialog_error(app, &err);
    sqlite3_close(report.log);
}
