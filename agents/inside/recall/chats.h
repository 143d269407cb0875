/* Searching the other local conversations. */
#ifndef AGENTS_RECALL_CHATS_H
#define AGENTS_RECALL_CHATS_H

#include "agents/inside/assistant/sources.h"

/* Whether it asks what was said before, as "what did we decide about the boiler?" does. */
bool asks_about_chats(const char *question);
/* Both give parts of messages that fit in `bytes`, oldest first. This gives what either side said
 * on the subject, and what was said around it. */
struct sources chats_find(const Pb__Task *task, const char *question, size_t bytes,
                          struct arena *arena);
/* This gives only what the person stated, if it has most of the question's words. */
struct sources chats_find_statements(const Pb__Task *task, const char *question, size_t bytes,
                                     struct arena *arena);

#endif
