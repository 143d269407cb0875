/* Finding whole files by their words. ranking.h finds passages for a question. */
#ifndef AGENTS_INDEX_SEARCH_H
#define AGENTS_INDEX_SEARCH_H

#include "base/arena.h"
#include "schemas/files.pb-c.h"

struct search {
    const char *text;
    size_t limit;
    bool loose; /* files with only some of the words follow those with all */
};

/* NULL if the index could not be read. */
Pb__FileHits *index_search(const struct search *search, struct arena *arena);

#endif
