/* An errand is a screen that another program shows, because it needs rights that the asker lacks.
 * The monitor stops the asker, starts that program on the terminal, and passes its outcome back. */
#ifndef TUI_KIT_ERRAND_H
#define TUI_KIT_ERRAND_H

#include "tui/kit/view.h"

/* For the asker. It shows any failure and notice itself. NULL if the screen could not be shown. */
Pb__Outcome *errand_ask(struct app *app, Pb__MonitorRequest *errand, struct arena *arena);

/* For the other program. It runs with the terminal taken, and may fill in `outcome`. */
typedef void errand_function(struct app *app, const Pb__MonitorRequest *errand,
                             Pb__Outcome *outcome, struct arena *arena);
/* Gives the exit status. */
int errand_run(errand_function *run);

#endif
