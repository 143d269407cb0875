/* Giving one local conversation a copy of a file. talk may never choose a path, so this is done
 * here: for a path on the command line, or for one that the person says yes to on our screen. */
#ifndef TUI_ADMIN_ATTACH_H
#define TUI_ADMIN_ATTACH_H

#include "tui/kit/command.h"
#include "tui/kit/view.h"

/* The first half of `airlock ask --attach`. It leaves the conversation's id with the monitor. */
command_function attach_command;
/* Fills in the outcome's `conversation` and `attached`, unless nothing was attached. */
void attach_ask(struct app *app, const Pb__Attach *wanted, Pb__Outcome *outcome,
                struct arena *arena);

#endif
