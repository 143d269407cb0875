/* What several commands print. */
#ifndef TUI_TALK_COMMAND_OUTPUT_H
#define TUI_TALK_COMMAND_OUTPUT_H

#include "tui/kit/command.h"
#include "tui/kit/text.h"
#include "tui/talk/grounds.h"
#include "tui/talk/outbox.h"

/* Sends a request that runs a turn, streams the answer, and sets the result. */
MUST_CHECK bool print_turn(struct invocation *call, Pb__Request *request, struct error *err);
/* The command that may help in the conversation `id`. */
const char *advice_after_failure(enum error_code code, const char *id, struct arena *arena);
/* Sends a request that makes a draft, and shows it. */
MUST_CHECK bool print_new_draft(struct invocation *call, Pb__Request *request, struct error *err);
/* Exactly as it is, but on a terminal behind a gutter. */
void print_document(const struct invocation *call, const char *untrusted_text);
void print_saved(struct invocation *call, struct saved saved);
/* Lists the conversations that hold `search`, or all of them for "". */
MUST_CHECK bool print_conversations(struct invocation *call, const char *search, struct error *err);
/* A note of an answer's stands behind a dot. A question mark stands before the dot of a warning. */
struct margin note_margin(const struct note *note, int indent, struct arena *arena);

#endif
