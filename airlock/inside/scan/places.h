/* A hash table of the scanned text, by which a few letters of a file find where they stand in it.
 */
#ifndef AIRLOCK_PLACES_H
#define AIRLOCK_PLACES_H

#include "base/arena.h"

/* A place is the `width` letters that end at one letter. Places are counted from 1, so that 0 can
 * end a list. */
struct places {
    uint32_t *first;  /* for each slot, the first place in its list */
    uint32_t *next;   /* for each place, the next in the same list */
    uint64_t *hashes; /* for each place, from window.h */
    size_t width;
    unsigned shift; /* from a hash to its slot */
};

/* No place lies across a 0 in `letters`. */
struct places places_of(const int32_t *letters, size_t count, size_t width, struct arena *arena);

/* The head of the list that has all places with this hash, and perhaps others. */
static inline uint32_t *places_list(const struct places *places, uint64_t hash)
{
    return &places->first[hash >> places->shift];
}

#endif
