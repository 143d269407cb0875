/* Adds to the gaps of an answer: the sentences that say which checks were not made. */
#include "schemas/grounds.h"

Pb__Grounds *grounds_unchecked(struct arena *arena)
{
    Pb__Grounds *grounds = codec_new(&pb__grounds__descriptor, arena);
    ARENA_PUSH(arena, grounds->gaps, grounds->n_gaps,
               "The figures in this answer were not checked.");
    return grounds;
}

void grounds_add_gap(Pb__Grounds *grounds, const char *sentence, struct arena *arena)
{
    /* A decoded list has no room to spare, so ARENA_PUSH cannot be used on it. */
    const char **gaps = arena_alloc(arena, (grounds->n_gaps + 1) * sizeof *gaps);
    for (size_t i = 0; i < grounds->n_gaps; i++)
        gaps[i] = grounds->gaps[i];
    gaps[grounds->n_gaps] = sentence;
    grounds->gaps = gaps;
    grounds->n_gaps++;
}
