/* The passages' meanings. Each has a vector of one byte for each dimension, and a sketch of one bit
 * for each. A search scans all the sketches, which lie side by side in blocks, and then compares
 * the vectors of the nearest.
 *
 * Most embedders put all texts near one point, the centre. Only the way from there tells texts
 * apart, so that is what is stored and compared. */
#ifndef AGENTS_INDEX_VECTORS_H
#define AGENTS_INDEX_VECTORS_H

#include "agents/inside/index/database.h"

enum { DIMENSIONS_MAX = 4096 };

struct vector {
    const float *values;
    size_t dimensions; /* 0 for no vector */
};

/* Takes the centre off a vector as the embedder gave it, and gives it the length 1. False if the
 * index has no centre of that size. */
bool vector_centre(struct database *index, float *values, size_t dimensions);

/* These take vectors that are centred. */
void vectors_add(struct database *index, int64_t passage, struct vector vector);
/* Of the passages from `first` to `last`. */
void vectors_remove(struct database *index, int64_t first, int64_t last);
/* How many passages have none. */
int64_t vectors_missing(struct database *index);

struct neighbours {
    int64_t *passages; /* in order of id */
    size_t count;
};

/* At most `wanted` passages, among which those nearest to `query` almost always are. */
struct neighbours vectors_near(struct database *index, struct vector query, size_t wanted,
                               struct arena *arena);
/* The passage's vector, of length 1, in `values`. False if it has none of that size. */
bool vectors_read(struct database *index, int64_t passage, float *values, size_t dimensions);
/* Gives `values` the length 1. */
void vector_normalize(float *values, size_t dimensions);
/* For two of length 1, this is the cosine of the angle between them. */
float vector_product(const float *a, const float *b, size_t dimensions);

#endif
