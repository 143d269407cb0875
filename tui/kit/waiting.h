/* Showing that work goes on, and for how long, with a way to stop it. */
#ifndef TUI_KIT_WAITING_H
#define TUI_KIT_WAITING_H

#include "tui/kit/view.h"

/* "··· The model is loading, 0:08", in the frame's arena. It asks for the next picture too. */
const char *waiting_line(struct app *app, const char *words, int64_t since_ms);

/* client_call() for a request that takes time. Esc cancels it, and other keys are dropped. */
MUST_CHECK Pb__Reply *waiting_call(struct app *app, const char *title, const char *words,
                                   Pb__Request *request, struct arena *arena, struct error *err);

/* That, for a new draft. It shows a failure itself, and gives NULL. */
Pb__Draft *waiting_for_draft(struct app *app, Pb__MakeDraft *wanted, struct arena *arena);

/* Gives words on how far some work has come, or NULL once it is done. */
typedef const char *progress_teller(struct arena *arena);
/* Waits for work that goes on elsewhere. False if the person stopped waiting. */
bool waiting_until(struct app *app, const char *title, const char *words, progress_teller *tell);

/* For admin, which alone can start a process. Work that blocks runs in a child, which Esc ends. It
 * can answer only in `report`. */
struct work_report {
    char progress[400]; /* shown meanwhile */
    char text[16384];
};
typedef bool blocking_work(const void *context, struct work_report *report, struct arena *arena,
                           struct error *err);
/* Gives the report's text, or NULL. */
MUST_CHECK const char *waiting_work(struct app *app, const char *words, blocking_work *work,
                                    const void *context, struct arena *arena, struct error *err);

#endif
