/* What several commands print. */
#ifndef TUI_TALK_COMMAND_OUTPUT_H
#define TUI_TALK_COMMAND_OUTPUT_H

#include "tui/kit/command.h"
#include "tui/talk/grounds.h"
#include "tui/talk/outbox.h"

/* Sends a request that runs a turn, streams the answer, and sets the result. */
MUST_CHECK bool print_turn(struct invocation *call, Pb__Request *request, struct error *err);
/* Sends a request that makes a draft, and shows it. */
MUST_CHECK bool print_new_draft(struct invocation *call, Pb__Request *request, struct error *err);
void print_draft(const struct invocation *call, const Pb__Draft *draft);
void print_saved(struct invocation *call, struct saved saved);
/* Lists the conversations that hold `search`, or all of them for "". */
MUST_CHECK bool print_conversations(struct invocation *call, const char *search, struct error *err);
/* A note of an answer's, behind a dot. A question mark stands before the dot of a warning. */
const char *note_line(const struct note *note, struct arena *arena);

#endif
