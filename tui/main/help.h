/* What the airlock command answers by itself. */
#ifndef TUI_MAIN_HELP_H
#define TUI_MAIN_HELP_H

#include "tui/kit/command.h"

/* For the call's command, or for all of them if it has none. */
void help_print(struct invocation *call);
void version_print(struct invocation *call);

#endif
