/* From a detail as a model or a person would write it, to its one spelling in airlock/brief.h. */
#ifndef AIRLOCK_SPELLING_H
#define AIRLOCK_SPELLING_H

#include "airlock/inside/normalize/normalize.h"
#include "base/arena.h"
#include "schemas/airlock.pb-c.h"

/* NULL if the value has no reading, or two; brief_read() has the last word. `tables` is the folder
 * of our tables. */
const char *spelling_of(Pb__Detail__Kind kind, const char *untrusted_value, const char *tables,
                        struct arena *arena);

/* The same for a keyword or a place, with what is known of it. */
const char *spelling_of_phrase(struct surroundings surroundings, const char *untrusted_value,
                               const char *tables, struct arena *arena);
bool is_surely_english(const char *untrusted_text, const char *tables, struct arena *arena);

#endif
