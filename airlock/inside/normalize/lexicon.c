#include "airlock/inside/normalize/lexicon.h"

#include <ctype.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "airlock/inside/common/ascii.h"
#include "base/utf8.h"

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
    return lexicon_find_small(lexicon, (struct slice){ (char *)key, len });
}
