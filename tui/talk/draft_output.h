/* A draft, as the commands print it. */
#ifndef TUI_TALK_DRAFT_OUTPUT_H
#define TUI_TALK_DRAFT_OUTPUT_H

#include "tui/kit/command.h"

/* Its host names and addresses are dead, since a click would carry them out unsigned. */
void print_draft(const struct invocation *call, const Pb__Draft *draft);

#endif
