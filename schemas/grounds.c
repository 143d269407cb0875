#include "schemas/grounds.h"

Pb__Grounds *grounds_unchecked(struct arena *arena)
{
    Pb__Grounds *grounds = codec_new(&pb__grounds__descriptor, arena);
    ARENA_PUSH(arena, grounds->gaps, grounds->n_gaps,
               "The figures in this answer were not checked.");
    return grounds;
}
