/* Notes, earlier chats and pages together: what goes with a question, and the tool that searches
 * them. Each has a room of its own, so none can crowd out the files. */
#ifndef AGENTS_RECALL_RECALL_H
#define AGENTS_RECALL_RECALL_H

#include "agents/inside/assistant/sources.h"
#include "agents/inside/tools/tool.h"

/* Adds to `sources`, which holds what the files say. */
void recall_gather(const Pb__Task *task, const char *question, struct sources *sources,
                   struct arena *arena);
/* Whether a source is a note, a part of an earlier chat or a part of a page. */
bool source_is_recalled(const Pb__Source *source);
/* Writes those sources for the model, each kind under a heading that says what it is worth. */
void recall_write(struct sources sources, struct buf *out);

void recall_search(struct tool_call *call);

#endif
