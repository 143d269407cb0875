/* Writes a phrase in the order of reading, whichever way its script runs. */
#include <glib.h>
#include <stdlib.h>

#include "agents/inside/reader/page_lines.h"

bool letter_runs_leftward(uint32_t point)
{
    bool hebrew_to_arabic = point >= 0x590 && point < 0x900;
    bool their_shapes = point >= 0xFB1D && point < 0xFF00;
    return hebrew_to_arabic || their_shapes;
}

/* 1 for a word in a script that runs from right to left, -1 in another, and 0 with no letters. */
static int leftward(const struct word *word)
{
    for (const char *at = word->text; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (!g_unichar_isalpha(letter))
            continue;
        return letter_runs_leftward(letter) ? 1 : -1;
    }
    return 0;
}

static void reverse(const struct word **words, size_t from, size_t until)
{
    for (; from + 1 < until; from++, until--) {
        const struct word *first = words[from];
        words[from] = words[until - 1];
        words[until - 1] = first;
    }
}

/* A run of words in the other direction, such as a name in Latin letters, keeps its own order. */
static void put_in_reading_order(const struct word **words, size_t count)
{
    int lean = 0;
    for (size_t i = 0; i < count; i++)
        lean += leftward(words[i]);
    if (lean > 0)
        reverse(words, 0, count);
    int other_way = lean > 0 ? -1 : 1;
    for (size_t start = 0; start < count; start++) {
        size_t end = start;
        while (end < count && leftward(words[end]) == other_way)
            end++;
        reverse(words, start, end);
        start = end;
    }
}

void phrase_write(const struct phrase *phrase, struct buf *out)
{
    const struct word **words = (const struct word **)xcalloc(phrase->count, sizeof(void *));
    for (size_t i = 0; i < phrase->count; i++)
        words[i] = &phrase->words[i];
    put_in_reading_order(words, phrase->count);
    for (size_t i = 0; i < phrase->count; i++) {
        if (out->len > 0 && out->ptr[out->len - 1] != '\n')
            buf_putc(out, ' ');
        bool struck_before = i > 0 && words[i - 1]->struck;
        bool struck_after = i + 1 < phrase->count && words[i + 1]->struck;
        if (words[i]->struck && !struck_before)
            buf_puts(out, "[struck out: ");
        buf_puts(out, words[i]->text);
        if (words[i]->struck && !struck_after)
            buf_putc(out, ']');
    }
    free((void *)words);
}
