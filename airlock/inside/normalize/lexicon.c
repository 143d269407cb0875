#include "airlock/inside/normalize/lexicon.h"

#include <ctype.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "airlock/inside/common/ascii.h"
#include "base/utf8.h"

static unsigned hex_digit(char digit)
{
    if (digit <= '9')
        return (unsigned)(digit - '0');
    return (unsigned)(digit - 'a' + 10);
}

struct word lexicon_find(const struct word_table *lexicon, struct slice word)
{
    uint8_t key[2 * LEXICON_WORD_MAX];
    size_t len = 0;
    if (word.len > LEXICON_WORD_MAX)
        return (struct word){ 0 };
    for (struct slice ascii = take_ascii_letters(&word); len < ascii.len; len++)
        key[len] = (uint8_t)tolower(ascii.ptr[len]);
    while (word.len > 0) {
        uint32_t c = (uint32_t)u_tolower(utf8_next(&word));
        U8_APPEND_UNSAFE(key, len, c);
    }
    const char *value = word_table_find(lexicon, (struct slice){ (char *)key, len });
    if (value == NULL)
        return (struct word){ 0 };
    struct word found = { 0 };
    for (size_t i = 0; i < WORD_FLAG_DIGITS; i++)
        found.flags = found.flags << 4 | hex_digit(value[i]);
    found.spelling.ptr = value + WORD_FLAG_DIGITS;
    found.spelling.len = strcspn(found.spelling.ptr, "\n");
    return found;
}
