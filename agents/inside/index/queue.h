/* The order in which waiting files are read. */
#ifndef AGENTS_INDEX_QUEUE_H
#define AGENTS_INDEX_QUEUE_H

#include "agents/inside/index/reconcile.h"

/* Starts as { 0 }. */
struct queue {
    struct shared_file **files;
    size_t count, next;
    int waits; /* of the files that are in it now */
};

/* The next file that waits, up to those that wait as `last_waits` says. NULL if none is left. */
struct shared_file *queue_next(struct queue *queue, struct shared_files shared, int last_waits,
                               struct arena *arena);
/* Takes the next file only if it is a small message, and its turn is not for OCR. Else NULL. */
struct shared_file *queue_next_message(struct queue *queue);

#endif
