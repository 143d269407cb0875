/* What we know of words: a word table that make_lexicon writes at build time. Its words are in
 * lower case, and a value is three hex digits of flags and then a spelling, if there is one. */
#ifndef AIRLOCK_NORMALIZE_LEXICON_H
#define AIRLOCK_NORMALIZE_LEXICON_H

#include "airlock/word_table.h"

enum { LEXICON_WORD_MAX = 48 };

enum {
    WORD_ENGLISH = 1,
    WORD_COMMON = 2,
    WORD_NAME = 4,    /* the spelling has its capitals */
    WORD_VARIANT = 8, /* the spelling is the US one */
    /* A word of these languages is listed only if it looks English. */
    WORD_GERMAN = 16,
    WORD_FRENCH = 32,
    WORD_SPANISH = 64,
    WORD_FOREIGN = WORD_GERMAN | WORD_FRENCH | WORD_SPANISH,
    WORD_MONTH_SHIFT = 8, /* the high bits are 1 to 12 for a month, in one of several languages */
    WORD_FLAG_DIGITS = 3,
};

struct word {
    unsigned flags;
    struct slice spelling;
};

/* In any case. An unknown word has no flags. */
struct word lexicon_find(const struct word_table *lexicon, struct slice word);
/* The same for a word that is in lower case already. */
struct word lexicon_find_small(const struct word_table *lexicon, struct slice word);

#endif
