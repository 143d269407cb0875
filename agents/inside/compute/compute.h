/* Arithmetic that is not left to the model: sums over rows, and periods of calendars and mail. */
#ifndef AGENTS_COMPUTE_H
#define AGENTS_COMPUTE_H

#include "agents/inside/index/lookup.h"
#include "schemas/agent.pb-c.h"

/* Each source's text starts with the result as one sentence. Then come caveats, one a line, a blank
 * line, and the rows, events or messages, one a line. */
struct computed {
    Pb__Source **items;
    size_t count;
};

/* What code can work out for `question`, which is the last message of the task. For most questions
 * that is nothing, and no file is read. It may ask the model one short question of its own, so call
 * it before the request for the answer. `ranked` is what a search for the question found. */
struct computed compute_for(const Pb__Task *task, const char *question, struct passages ranked,
                            struct arena *arena);

#endif
