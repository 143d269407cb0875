/* A web turn nearly always follows the scan of a typed message. So while the scan runs, the spare
 * warden starts the two programs that are slow to get ready, and holds them:
 *
 * - the launcher checks the web side's copies, but builds nothing;
 * - the model broker loads its libraries, but looks for no server.
 *
 * Nothing that an agent or a server can see exists before the turn's own Launch. So the time that
 * the scan took, which depends on private text, leaves no mark, and nor does a stopped message.
 *
 * No failure here is reported. The turn then starts as usual, and meets it again. */
#ifndef AGENTS_HEAD_START_H
#define AGENTS_HEAD_START_H

#include "agents/warden/warden.h"

/* It is given up after this long, so that the check of the copies is never old. */
enum { HEAD_START_MS = 1000 };

void head_start_take(struct warden *warden, const Pb__Launch *forecast);
/* Ends the held programs, if there are any. */
void head_start_give_up(struct warden *warden);
/* Lets them go if this is the stage that was forecast, and ends them if it is any other. */
void head_start_settle(struct warden *warden, const Pb__Launch *launch);

#endif
