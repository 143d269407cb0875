/* Other people's and agents' text, as the commands print it. */
#ifndef TUI_KIT_QUOTED_H
#define TUI_KIT_QUOTED_H

#include "tui/kit/command.h"

/* Each line behind a gutter, so that it cannot pass for the program's. */
void print_quoted(const struct invocation *call, const char *label, const char *untrusted_text);

#endif
