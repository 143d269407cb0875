/* Finding the passages that best answer a question, by their words and by their meaning. */
#ifndef AGENTS_INDEX_RANKING_H
#define AGENTS_INDEX_RANKING_H

#include "agents/inside/index/lookup.h"
#include "agents/inside/index/vectors.h"

struct question {
    const char *text;
    const char *embedder;  /* the name of the one that made `meaning` */
    struct vector meaning; /* as it gave it; or none */
};

struct ranking {
    struct passages passages; /* best first; a very good one scores 1 or more */
    size_t dimensions;        /* of their meanings; 0 if the search was by words alone */
    int64_t all_passages, passages_without_meaning;
    /* Files whose names fit the question, and that could not be read. */
    struct unreadable {
        const char *path, *problem;
    } unreadable[3];
    size_t unreadable_count;
};

/* False if the index could not be read. */
MUST_CHECK bool ranking_find(const struct question *question, struct ranking *ranking,
                             struct arena *arena);
/* Best first. */
void passages_sort(struct passages passages);

#endif
