/* What code found for a question, to be put before the model with it. */
#ifndef AGENTS_SOURCES_H
#define AGENTS_SOURCES_H

#include "base/arena.h"
#include "schemas/agent.pb-c.h"

/* The title of a message is its subject, and then this, its sender and ")". */
#define SENDER_START " (from "

struct sources {
    Pb__Source **items; /* best first */
    size_t count;
    const char *note; /* for the model: what failed, or that nothing was found; or "" */
};

#endif
