/* Giving passages their vectors, a batch at a time. The embedder is on the other side of the door.
 */
#ifndef AGENTS_INDEX_EMBEDDING_H
#define AGENTS_INDEX_EMBEDDING_H

#include "agents/inside/index/database.h"
#include "schemas/model.pb-c.h"

enum { BATCH_PASSAGES = 16 };

struct batch {
    int64_t passages[BATCH_PASSAGES];
    size_t count;
    const char *new_embedder; /* if this is set, the batch holds samples instead of passages */
};

/* How many passages lack a vector of that embedder's. */
int64_t embedding_backlog(struct database *index, const char *embedder);
/* The next passages that lack one, and the texts to embed for them. NULL if there are none. */
Pb__Embed *embedding_next(struct database *index, const char *embedder, struct batch *batch,
                          struct arena *arena);
/* False if the vectors do not fit the batch or the ones that there are. */
MUST_CHECK bool embedding_store(struct database *index, const struct batch *batch,
                                Pb__Embeddings *embeddings);

#endif
