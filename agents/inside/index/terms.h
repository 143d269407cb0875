/* What to look for in the tables of words. A query is only ever words: nothing in it is an
 * operator. */
#ifndef AGENTS_INDEX_TERMS_H
#define AGENTS_INDEX_TERMS_H

#include "base/arena.h"

enum { TERMS_MAX = 32 };

/* Each term is an FTS5 phrase: folded words, which hold no quote, between quotes. */
struct terms {
    const char *items[TERMS_MAX];
    const char *queries[TERMS_MAX]; /* for FTS5: the other spellings of each, and then itself */
    size_t count;
    size_t required; /* the first ones: what stood between spaces in the query */
};

/* `with_pieces` adds the parts of what was written without a space. */
struct terms terms_of(const char *query, bool with_pieces, struct arena *arena);
/* Adds the query word for word. If it had only stop words, this is then the one required term. */
void terms_add_whole(struct terms *terms, const char *query, struct arena *arena);
/* Lets a term that no file holds be the start of a word, or a part of one. False if it is too short
 * for that, or was widened already. */
bool terms_widen(struct terms *terms, size_t which, struct arena *arena);
/* Adds each two required terms that follow each other, as one. */
void terms_add_pairs(struct terms *terms, struct arena *arena);

#endif
