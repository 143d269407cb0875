/* Searching the index. A query is only ever words: nothing in it is an operator. */
#ifndef AGENTS_INDEX_SEARCH_H
#define AGENTS_INDEX_SEARCH_H

#include "agents/inside/index/database.h"
#include "schemas/files.pb-c.h"

struct search {
    const char *text;
    size_t limit;
    bool loose; /* files with only some of the words follow those with all */
};

/* Check `index->status` afterwards. */
NEVER_NULL Pb__FileHits *index_search(struct database *index, const struct search *search,
                                      struct arena *arena);

#endif
