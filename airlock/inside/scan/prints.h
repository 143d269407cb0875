/* Fingerprints, by which the scan finds the few places in the files that a text may be copied from.
 *
 * A print is the hash of a few letters in a row. The index keeps only some of a file's, but so many
 * that whatever the scan would flag holds at least one. The scan looks for all of a draft's. */
#ifndef AIRLOCK_PRINTS_H
#define AIRLOCK_PRINTS_H

#include "airlock/word_table.h"

/* A copied run has at least RUN letters; or UNSPACED_RUN, in a script that has no spaces; or
 * UNSTYLED_RUN, once the style is off both texts. */
enum { RUN = 32, UNSPACED_RUN = 16, UNSTYLED_RUN = 24 };
/* The letters in a print of a run. */
enum { TILE = 16, UNSPACED_TILE = 8 };

/* Of a hash from window.h. */
static inline uint32_t print_of(uint64_t hash)
{
    return (uint32_t)(hash >> 32);
}

/* Appends the prints to keep for `text`, each as a uint32_t. `lexicon` is the normalizer's. If the
 * prints change, raise INDEX_VERSION. */
void prints_take(struct slice text, const struct word_table *lexicon, struct buf *out);

#endif
