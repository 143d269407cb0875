/* One round of the indexer's, seen from outside its cell: we hand it the files that it asks for,
 * carry its texts to the embedder, and tell it when to stop. */
#ifndef AGENTS_ROUND_H
#define AGENTS_ROUND_H

#include <sys/types.h>

#include "agents/cell/sharing/manifest.h"

/* Starts as { 0 }. The cell lasts from round to round, and so does the file that it has in hand. */
struct indexer {
    pid_t pid;
    int door, handing;
};

struct round {
    Pb__IndexRound order;
    const struct manifest *manifest;
    const struct settings *settings;
    int lock; /* held by whoever updates the index */
    bool (*must_stop)(void *context);
    bool (*show)(void *context, Pb__IndexStatus *untrusted_status, struct error *err);
    void *context;
};

/* NULL on failure. A failure of the embedder's is none: it is in the result's status. */
MUST_CHECK Pb__IndexResult *round_run(struct indexer *indexer, const struct round *round,
                                      struct arena *arena, struct error *err);

#endif
