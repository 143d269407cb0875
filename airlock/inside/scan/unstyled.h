/* A text's letters and digits, without what the normalizer would rewrite. "The colour, on the 14th
 * of March 2027" and "the color, on 2027-03-14" give the same. It is only for comparing. */
#ifndef AIRLOCK_UNSTYLED_H
#define AIRLOCK_UNSTYLED_H

#include "airlock/word_table.h"

struct unstyled_letter {
    int32_t folded;
    uint32_t start, end; /* the bytes of the word or the figure that it belongs to */
    bool changed;        /* it is the first of something that was written otherwise */
};

/* Starts as { 0 }, and can be used again. The caller frees `at`. */
struct unstyled {
    struct unstyled_letter *at;
    size_t count, room;
};

/* `lexicon` is the normalizer's. */
void unstyled_make(struct unstyled *out, struct slice text, const struct word_table *lexicon);

#endif
