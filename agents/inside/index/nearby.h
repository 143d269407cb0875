/* Scanning the sketches while the words are looked up. In a large index each takes about as long as
 * the other, so the scan gets a thread and a snapshot of its own. Ids are never used again, so it
 * does no harm if that snapshot is a little newer. */
#ifndef AGENTS_INDEX_NEARBY_H
#define AGENTS_INDEX_NEARBY_H

#include <pthread.h>

#include "agents/inside/index/vectors.h"

struct nearby_scan {
    struct vector query;
    size_t wanted;
    pthread_t thread;
    bool has_thread;
    struct arena arena;
    struct neighbours found;
    bool whole;
};

/* The query is borrowed until nearby_finish(), which must follow. */
void nearby_begin(struct nearby_scan *scan, struct vector query, size_t wanted, int64_t passages);
/* What vectors_near() gives. */
struct neighbours nearby_finish(struct nearby_scan *scan, struct database *index,
                                struct arena *arena);

#endif
