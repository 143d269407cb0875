/* The sources that the web side puts before its model, with the question. */
#ifndef AGENTS_WEB_GATHER_H
#define AGENTS_WEB_GATHER_H

#include "agents/inside/assistant/sources.h"

/* For a model with no tools: searches, and opens the best pages and those that the person named.
 * What fails is shown to the person, and is a gap. The caller adds the passages as evidence. */
struct sources web_gather(const Pb__Task *task, struct arena *arena);
/* For a model with tools: only what earlier turns found, as far as it bears on the question. */
struct sources web_recall(const Pb__Task *task, struct arena *arena);

#endif
