#include "agents/inside/check/vocabulary.h"

#include <string.h>

/* The first entry that does not sort before `phrase`. */
static size_t first_entry_from(const char *phrase)
{
    size_t low = 0;
    size_t high = vocabulary_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(vocabulary[middle].phrase, phrase) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct term vocabulary_find(const struct tokens *tokens, size_t at, enum term_kind kind)
{
    struct term longest = { 0 };
    char phrase[PHRASE_BYTES];
    size_t len = 0;
    for (size_t next = at;; next++) {
        if (next > at && token_joins(tokens, next, "-"))
            next++;
        struct slice word = token_text(tokens, next);
        if (word.len == 0 || token_digits(tokens, next) > 0 || len + word.len + 2 > sizeof phrase)
            return longest;
        memcpy(phrase + len, word.ptr, word.len);
        len += word.len;
        phrase[len] = '\0';
        size_t row = first_entry_from(phrase);
        for (; row < vocabulary_count && strcmp(vocabulary[row].phrase, phrase) == 0; row++) {
            const struct entry *entry = &vocabulary[row];
            if (entry->kind == kind)
                longest = (struct term){ next + 1 - at, entry->languages, entry->value };
        }
        /* A space sorts first, so a longer phrase that starts this way would come next. */
        phrase[len++] = ' ';
        if (row == vocabulary_count || strncmp(vocabulary[row].phrase, phrase, len) != 0)
            return longest;
    }
}
