/* The person's notes, as the model is given them. */
#ifndef AGENTS_RECALL_NOTES_H
#define AGENTS_RECALL_NOTES_H

#include "agents/inside/assistant/sources.h"

/* Those that go with every question: all, if they fit, and otherwise the newest. They are the same
 * from turn to turn, so that the model's cache stays of use. */
struct sources notes_standing(const Pb__Task *task, struct arena *arena);
/* Those that best fit a question, and that fit in about `bytes`. */
struct sources notes_find(const Pb__Task *task, const char *question, size_t bytes,
                          struct arena *arena);
/* The shareable ones that a brief may choose from, the best for the question first. */
struct string_list notes_on_offer(const Pb__Task *task, const char *question, struct arena *arena);

#endif
