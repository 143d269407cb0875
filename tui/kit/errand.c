#include "tui/kit/errand.h"

#include "tui/kit/dialog.h"
#include "tui/kit/terminal.h"

Pb__Outcome *errand_ask(struct app *app, Pb__MonitorRequest *errand, struct arena *arena)
{
    struct error err;
    const Pb__MonitorAnswer *answer = monitor_ask(errand, arena, &err);
    terminal_take_over();
    if (answer == NULL) {
        dialog_error(app, &err);
        return NULL;
    }
    if (answer->outcome->quit)
        app->quitting = true;
    if (answer->outcome->notice[0] != '\0')
        app_notice(app, "%s", answer->outcome->notice);
    return answer->outcome;
}

int errand_run(errand_function *run)
{
    struct arena arena = { 0 };
    struct error err;
    const Pb__MonitorAnswer *answer = monitor_ask(MONITOR(ERRAND, errand, EMPTY), &arena, &err);
    if (answer == NULL || !terminal_start(&err)) {
        arena_free(&arena);
        return monitor_report(&err);
    }
    struct client client = { 0 };
    struct app app = app_new(&client);
    Pb__Outcome outcome = PB__OUTCOME__INIT;
    run(&app, answer->errand, &outcome, &arena);
    outcome.quit = app.quitting;
    if (app.notice != NULL)
        outcome.notice = app.notice;
    bool told = monitor_tell(MONITOR(FINISHED, finished, &outcome), &err);

    /* Only set-up has no asker that would go on drawing. Leaving the picture up for the others
     * keeps the shell's from flashing by. */
    if (answer->errand->body_case == PB__MONITOR_REQUEST__BODY_SET_UP)
        terminal_stop();
    app_close(&app);
    arena_free(&arena);
    return told ? 0 : monitor_report(&err);
}
