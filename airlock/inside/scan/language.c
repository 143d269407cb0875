#include <ctype.h>

#include "airlock/inside/scan/rules.h"

static bool is_english(const struct meter *meter, struct slice word)
{
    char small[32];
    if (word.len > sizeof small)
        return false;
    for (size_t i = 0; i < word.len; i++)
        small[i] = (char)tolower((unsigned char)word.ptr[i]);
    uint64_t cost = meter_listed(meter, (struct slice){ small, word.len });
    return cost > 0 && cost < METER_ENGLISH_BITS * METER_BIT;
}

/* A sentence is in another language if two in five of its words are not English, and two at least.
 * English has too many short words of other languages for those to tell. */
static bool is_foreign(const struct meter *meter, const struct slice *words, size_t count)
{
    size_t needed = count > 5 ? (2 * count + 4) / 5 : 2;
    while (needed > 0 && count >= needed)
        needed -= !is_english(meter, words[--count]);
    return needed == 0;
}

bool has_other_language(const struct meter *meter, struct slice text)
{
    struct buf words = { 0 };
    bool found = pattern_found("[^\\PL\\p{Latin}]{2}", text);
    for (struct match sentence = { 0 }; !found && pattern_next("[^.?!\\n]+", text, &sentence);) {
        buf_truncate(&words, 0);
        for (struct match word = { 0 }; pattern_next("\\b\\pL{3,}+\\b", sentence.group[0], &word);)
            buf_append(&words, (struct slice){ (const char *)word.group, sizeof(struct slice) });
        found = is_foreign(meter, (const void *)words.ptr, words.len / sizeof(struct slice));
    }
    buf_free(&words);
    return found;
}
