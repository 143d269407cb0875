/* The system calls of talk, review and audit. */
#ifndef TUI_MAIN_CONFINE_CALLS_H
#define TUI_MAIN_CONFINE_CALLS_H

#include "base/error.h"

/* Gives up all others for good, and runs `argv[0]`, which can then run nothing. It returns only if
 * it failed. */
void confine_calls_and_exec(char *const *argv, char *const *environment, struct error *err);

#endif
