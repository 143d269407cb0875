/* Tells whether a text is in English, by how many of its words the lexicon has. */
#ifndef AIRLOCK_NORMALIZE_ENGLISH_H
#define AIRLOCK_NORMALIZE_ENGLISH_H

#include "airlock/inside/normalize/lookalikes.h"

/* Of words that could tell the language. */
struct tally {
    size_t words;
    size_t english;
    size_t long_ones;    /* common English words of five letters or more */
    size_t only_english; /* and not German, French or Spanish too */
    unsigned ruled_out;  /* those of the three that lack one of the English words */
};

/* Sets the pass's `english` and `surely_english`. */
struct tally tell_language(struct lookalikes *lookalikes, struct slice text);

/* Whether an accent in `line` may be called stray. That takes more, since short words of many
 * languages look English without theirs. `whole` is from tell_language(). */
bool is_plainly_english(struct lookalikes *lookalikes, struct slice line,
                        const struct tally *whole);

#endif
