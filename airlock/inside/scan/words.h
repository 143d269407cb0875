/* What the meter's word lists say about a word of the scanned text. */
#ifndef AIRLOCK_SCAN_WORDS_H
#define AIRLOCK_SCAN_WORDS_H

#include "airlock/languages.h"
#include "airlock/meter.h"

/* The word may be in any case. Rare English words do not count: many are other languages' words. */
bool is_word_of(const struct meter *meter, enum language language, struct slice word);

/* How well a word is known in the language that knows it best. */
enum familiarity { WORD_UNKNOWN, WORD_RARE, WORD_FAMILIAR, WORD_EVERYDAY };
enum familiarity familiarity_of(const struct meter *meter, struct slice word);

#endif
