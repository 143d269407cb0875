/* Apart from lexicon.c, so that the scan can look a word up without loading ICU. */
#include <string.h>

#include "airlock/inside/normalize/lexicon.h"

static unsigned hex_digit(char digit)
{
    if (digit <= '9')
        return (unsigned)(digit - '0');
    return (unsigned)(digit - 'a' + 10);
}

struct word lexicon_find_small(const struct word_table *lexicon, struct slice word)
{
    const char *value = word_table_find(lexicon, word);
    if (value == NULL)
        return (struct word){ 0 };
    struct word found = { 0 };
    for (size_t i = 0; i < WORD_FLAG_DIGITS; i++)
        found.flags = found.flags << 4 | hex_digit(value[i]);
    found.spelling.ptr = value + WORD_FLAG_DIGITS;
    found.spelling.len = strcspn(found.spelling.ptr, "\n");
    return found;
}
