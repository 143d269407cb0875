/* Asking where the web side runs. */
#include <stdio.h>

#include "base/bound.h"
#include "tui/admin/setup/remote.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/terminal.h"

static const char title[] = "A second machine";

/* ssh may ask for a password, or whether the machine is the right one. */
static void lend_terminal_to_ssh(void)
{
    terminal_give_back();
    puts("Logging in to the other machine with ssh. Its health check may take a minute.");
    fflush(stdout);
}

static bool offer_to_remove(struct app *app, const char *name, struct arena *arena)
{
    enum { KEEP, REMOVE };
    const char *text = arena_printf(arena, "The web side runs on %s.", escape_line(name, arena));
    struct dialog which = { title, text,
                            .choices = CHOICES("Leave it there", "Bring it back to this machine") };
    int chosen = dialog_choose(app, which);
    if (chosen != REMOVE)
        return chosen == KEEP;
    struct error err;
    bool key_was_removed;
    lend_terminal_to_ssh();
    bool ok = remote_remove(&key_was_removed, arena, &err);
    terminal_take_again();
    if (!ok)
        dialog_error(app, &err);
    else if (!key_was_removed)
        dialog_tell(
            app, title,
            "The web side runs here again, but nothing could be changed on the other machine. If "
            "its ~/.ssh/authorized_keys has a line that ends in airlock-web, you can delete that.");
    return ok;
}

bool ask_remote(struct app *app, struct arena *arena)
{
    struct settings settings;
    if (!settings_read(app, &settings, arena))
        return false;
    if (web_is_far(&settings))
        return offer_to_remove(app, web_machine_name(&settings), arena);
    struct dialog where = {
        title,
        "Web is safest on a machine of its own, such as an old laptop. It needs "
        "Airlock, set up, and you must be able to reach it with ssh. Name it as "
        "you would to ssh:\n" DIM "pi@pi.local",
        .answer = ""
    };
    for (;;) {
        where.answer = dialog_ask(app, where, arena);
        if (where.answer == NULL || where.answer[0] == '\0')
            return false;
        struct error err;
        const char *untrusted_report;
        lend_terminal_to_ssh();
        bool ok = remote_add((struct remote_wish){ .target = where.answer, .port = "" },
                             &untrusted_report, arena, &err);
        terminal_take_again();
        if (ok) {
            dialog_tell(app, title,
                        "The web side now runs there, with that machine's model and search.");
            return true;
        }
        dialog_error(app, &err);
    }
}
