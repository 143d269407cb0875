/* What we know of words: a hash table that make_lexicon writes at build time. The file is
 * LEXICON_SLOTS offsets, then records: a byte of flags, the word in lower case, and its value. */
#ifndef AIRLOCK_NORMALIZE_LEXICON_H
#define AIRLOCK_NORMALIZE_LEXICON_H

#include "base/buf.h"
#include "base/error.h"

enum { LEXICON_SLOTS = 1 << 18, LEXICON_WORD_MAX = 48 };

enum {
    WORD_ENGLISH = 1,
    WORD_COMMON = 2,
    WORD_NAME = 4,        /* the value has its capitals */
    WORD_VARIANT = 8,     /* the value is the US spelling */
    WORD_MONTH_SHIFT = 4, /* the high bits are 1 to 12 for a month, in one of several languages */
};

struct lexicon {
    void *file;
    size_t size;
};

struct word {
    unsigned flags;
    const char *value;
};

MUST_CHECK bool lexicon_open(struct lexicon *lexicon, const char *path, struct error *err);
void lexicon_close(struct lexicon *lexicon);
/* In any case. An unknown word has no flags. */
struct word lexicon_find(const struct lexicon *lexicon, struct slice word);

static inline uint32_t lexicon_slot(struct slice word)
{
    uint32_t hash = 2166136261; /* FNV-1a */
    for (size_t i = 0; i < word.len; i++)
        hash = (hash ^ (uint8_t)word.ptr[i]) * 16777619;
    return hash % LEXICON_SLOTS;
}

#endif
