/* What Local suggests beside an answer: a note to keep, and a question for the web. Neither has any
 * effect until the person acts on it, but each takes their attention, so both are rare. */
#ifndef AGENTS_RECALL_SUGGESTIONS_H
#define AGENTS_RECALL_SUGGESTIONS_H

#include "agents/inside/tools/tool.h"

void suggest_note(struct tool_call *call);
void suggest_web_question(struct tool_call *call);

/* Whether the message only asks to have something remembered, so that there is nothing to find. */
bool only_asks_to_remember(const char *message);
/* Adds what the model suggested with its tools, or else what the person's own words call for. */
void suggestions_add(Pb__Grounds *grounds, const Pb__Task *task, const char *answer,
                     struct arena *arena);

#endif
