/* Importing another assistant's chats, from the menu. */
#include <stdio.h>

#include "tui/admin/commands/commands.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/inert.h"
#include "tui/kit/path_dialog.h"
#include "tui/kit/waiting.h"

static bool run_import(const void *path, struct work_report *report, struct arena *arena,
                       struct error *err)
{
    struct client client = { 0 };
    const char *args[] = { path, NULL };
    struct invocation call = { .arena = arena, .client = &client, .args = args, .arg_count = 1 };
    call.json = true; /* so that it prints nothing over the screen */
    const char *told = NULL;
    bool whole = import_run(&call, &told, err);
    if (told == NULL)
        return false;
    told = inert_passage(told, arena);
    if (!whole)
        told = arena_printf(arena, WARNING "Only a part could be read. %s" PLAIN "\n\n%s",
                            err->message, told);
    snprintf(report->text, sizeof report->text, "%s\nIn the chat, Ctrl-L lists them.", told);
    return true;
}

bool ask_import(struct app *app, struct arena *arena)
{
    struct dialog where = {
        "Import chats", .text =
                            "Export your chats from ChatGPT, Claude, Open WebUI, LibreChat or "
                            "Hermes. They become local chats here.\nWhere is the export? Give its "
                            "ZIP or JSON file, or its folder."
    };
    for (;;) {
        const char *path = dialog_ask_path(app, &where, arena);
        if (path == NULL)
            return false;
        struct error err;
        const char *told = waiting_work(app, "Importing", run_import, path, arena, &err);
        if (told != NULL) {
            dialog_tell(app, where.title, told);
            return true;
        }
        if (err.code == ERR_CANCELLED)
            app_notice(app, "Stopped. Importing it again adds the rest.");
        dialog_error(app, &err);
    }
}
