/* The sources that the web side puts before its model, with the question. */
#ifndef AGENTS_WEB_GATHER_H
#define AGENTS_WEB_GATHER_H

#include "base/arena.h"
#include "schemas/agent.pb-c.h"

struct web_sources {
    Pb__Source **items; /* passages of pages, best first */
    size_t count;
    const char *note; /* for the model: what failed, or that nothing was found; or "" */
};

/* For a model with no tools: searches, and opens the best pages and those that the person named.
 * What fails is shown to the person, and is a gap. The caller adds the passages as evidence. */
struct web_sources web_gather(const Pb__Task *task, struct arena *arena);
/* For a model with tools: only what earlier turns found, as far as it bears on the question. */
struct web_sources web_recall(const Pb__Task *task, struct arena *arena);

#endif
