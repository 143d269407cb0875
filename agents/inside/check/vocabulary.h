/* The names of months, numbers and units in many languages. The table is made from ICU's data when
 * Airlock is built, so a turn pays nothing to load it. */
#ifndef AGENTS_CHECK_VOCABULARY_H
#define AGENTS_CHECK_VOCABULARY_H

#include "agents/inside/check/tokens.h"

enum term_kind { TERM_MONTH, TERM_NUMBER, TERM_ORDINAL, TERM_UNIT };
enum { PHRASE_BYTES = 40 };
/* Sets of languages. make_vocabulary.c has their order. */
enum { LANGUAGES_ENGLISH = 0x3, LANGUAGES_MAIN = 0xFF };

/* The table is sorted by phrase. */
struct entry {
    char phrase[PHRASE_BYTES]; /* folded tokens, parted by spaces */
    enum term_kind kind;
    uint32_t languages; /* a bit for each that has the phrase */
    uint64_t value;     /* for a unit, a set of units */
};
extern const struct entry vocabulary[];
extern const size_t vocabulary_count;

struct term {
    size_t length; /* in tokens; 0 if there is none */
    uint32_t languages;
    uint64_t value;
};

/* The longest phrase of that kind that starts at the token. */
struct term vocabulary_find(const struct tokens *tokens, size_t at, enum term_kind kind);

#endif
