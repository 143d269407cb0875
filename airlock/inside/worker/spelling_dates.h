/* The detail that holds a day, or a range of days. */
#ifndef AIRLOCK_SPELLING_DATES_H
#define AIRLOCK_SPELLING_DATES_H

#include "base/arena.h"

/* Reads "16-23 May 2027", "16.05.2027" and the like. With no year, it is the next such day. Gives
 * NULL for a text that has no reading, or two, such as 3/4/2027 or "16 May 27". */
const char *spell_dates(struct slice text, struct arena *arena);

#endif
