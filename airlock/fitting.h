/* Which of the assistant's picks go into a brief, and which are held back for the person to decide
 * on. The bound does not rest on this: a draft is priced by what it holds in the end. */
#ifndef AIRLOCK_FITTING_H
#define AIRLOCK_FITTING_H

#include "airlock/release.h"

/* Moves each pick that the draft's rung or `budget` does not allow from `details` to `held_back`.
 * Known words are taken first, and then the picks in their order. */
MUST_CHECK bool fitting_hold_back(struct prices prices, Pb__Draft *draft, struct arena *arena,
                                  struct error *err);
/* Sets the price of each pick that is held back, and `known_picks` and `new_picks`. */
MUST_CHECK bool fitting_describe(struct prices prices, Pb__Draft *draft, struct error *err);

#endif
