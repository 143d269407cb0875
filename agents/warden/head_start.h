/* A web turn nearly always follows the scan of a typed message. So while the scan runs, the spare
 * warden starts the model broker, whose libraries are slow to load. It is held, and looks for no
 * server until the turn's own Launch has come.
 *
 * The time that a scan takes depends on what local agents have written. So nothing else may be
 * started here, and the turn builds nothing until the broker is ready: see task.c. */
#ifndef AGENTS_HEAD_START_H
#define AGENTS_HEAD_START_H

#include "agents/warden/warden.h"

/* It is given up after this long, since the message may have been stopped. */
enum { HEAD_START_MS = 1000 };

/* A failure is not reported. The turn then starts a broker as usual, and meets it again. */
void head_start_take(struct warden *warden, const Pb__Launch *forecast);
/* Ends the held broker, if there is one. */
void head_start_give_up(struct warden *warden);
/* Does so unless this is the stage that was forecast. */
void head_start_judge(struct warden *warden, const Pb__Launch *launch);

#endif
