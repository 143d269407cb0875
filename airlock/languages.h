/* What a word costs within one language. Each language is a code of its own: 2^-cost, summed over
 * all of its words, is at most 1. The meter pays for the choice of language. */
#ifndef AIRLOCK_LANGUAGES_H
#define AIRLOCK_LANGUAGES_H

#include "airlock/word_table.h"

enum language {
    LANGUAGE_ENGLISH,
    LANGUAGE_GERMAN,
    LANGUAGE_SPANISH,
    LANGUAGE_FRENCH,
    LANGUAGE_OTHER, /* any further lists that were installed at build time */
    LANGUAGE_COUNT,
};

/* The cost of a word that a language lacks. A few costs can be added to it without overflow. */
#define NO_SUCH_WORD (UINT64_MAX / 4)

/* A listed word, a form of one, or a German compound. The word is in lower case. */
uint64_t language_cost(const struct word_table *costs, enum language language, struct slice word);

#endif
