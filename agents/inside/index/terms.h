/* What to look for in the tables of words. A query is only ever words: nothing in it is an
 * operator. */
#ifndef AGENTS_INDEX_TERMS_H
#define AGENTS_INDEX_TERMS_H

#include "base/arena.h"

enum { TERMS_MAX = 32 };

/* Each term is an FTS5 phrase: folded words, which hold no quote, between quotes. */
struct terms {
    const char *items[TERMS_MAX];
    size_t count;
    size_t required; /* the first ones: what stood between spaces in the query */
};

/* `with_pieces` adds the parts of what was written without a space. */
struct terms terms_of(const char *query, bool with_pieces, struct arena *arena);
/* Adds the query word for word. If it had only stop words, this is then the one required term. */
void terms_add_whole(struct terms *terms, const char *query, struct arena *arena);
/* Adds each two required terms that follow each other, as one. */
void terms_add_pairs(struct terms *terms, struct arena *arena);

#endif
