/* The details that hold a number. Each gives NULL for a text that has no reading, or two. */
#ifndef AIRLOCK_SPELLING_AMOUNTS_H
#define AIRLOCK_SPELLING_AMOUNTS_H

#include "base/arena.h"

const char *spell_count(struct slice text, struct arena *arena);
const char *spell_money(struct slice text, struct arena *arena);
const char *spell_quantity(struct slice text, struct arena *arena);

#endif
