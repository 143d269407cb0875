/* What a program needs before it starts. */
#ifndef TUI_MAIN_STARTING_H
#define TUI_MAIN_STARTING_H

#include "tui/main/session.h"

/* Makes the files that a confined program cannot make for itself, and gives the command line. */
NEVER_NULL const char *const *starting_prepare(const struct session *session, struct arena *arena);

#endif
