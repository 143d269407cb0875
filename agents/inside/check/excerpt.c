#include "agents/inside/check/excerpt.h"

#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/words.h"
#include "base/utf8.h"

enum { WINDOW_MAX = 600 };

static int ascending(const void *a, const void *b)
{
    const size_t *one = a;
    const size_t *other = b;
    return (*one > *other) - (*one < *other);
}

/* The start of the line, or else of a word, at most `reach` bytes before `offset`. */
static size_t start_before(const char *text, size_t offset, size_t reach)
{
    if (offset <= reach)
        return 0;
    const char *from = text + offset - reach;
    const char *mark = memchr(from, '\n', reach);
    if (mark == NULL)
        mark = memchr(from, ' ', reach);
    if (mark == NULL)
        return offset;
    return (size_t)(mark + 1 - text);
}

static uint32_t lines_before(const char *text, size_t offset)
{
    uint32_t lines = 0;
    for (size_t i = 0; i < offset; i++)
        if (text[i] == '\n')
            lines++;
    return lines;
}

void excerpt_source(Pb__Source *source, const struct findings *findings, size_t bytes,
                    struct arena *arena)
{
    struct slice text = slice_of(source->text);
    if (text.len <= bytes)
        return;
    size_t offsets[CHECK_FIGURES_MAX];
    size_t count = 0;
    for (size_t i = 0; i < CHECK_FIGURES_MAX; i++)
        if (findings->found[i])
            offsets[count++] = findings->offset[i];
    qsort(offsets, count, sizeof offsets[0], ascending);

    /* The places get what they need of half of the room, and the text's start gets the rest. */
    size_t window = bytes / 2 / (count + 1);
    if (window > WINDOW_MAX)
        window = WINDOW_MAX;
    size_t room = bytes - strlen(OMISSION);
    struct buf kept = { 0 };
    size_t end = 0;
    /* A computed source starts with its result, and goes on with the rows that were counted. */
    if (count == 0 || source->kind == PB__SOURCE__KIND__COMPUTED) {
        buf_append(&kept, words_prefix(text, bytes / 2));
        end = kept.len;
    }
    for (size_t i = 0; i < count; i++) {
        if (offsets[i] + window / 4 < end)
            continue;
        size_t start = start_before(text.ptr, offsets[i], window / 3);
        if (start < end)
            start = end;
        struct slice part = utf8_prefix(slice_skip(text, start), window);
        if (kept.len + strlen(OMISSION) + part.len > room)
            break;
        if (kept.len == 0 && source->line > 0)
            source->line += lines_before(text.ptr, start);
        if (kept.len > 0 && start > end)
            buf_puts(&kept, OMISSION);
        /* Whole words, but never at the price of the figure. */
        struct slice words = words_prefix(slice_skip(text, start), window);
        if (start + words.len > offsets[i] + window / 4)
            part = words;
        buf_append(&kept, part);
        end = start + part.len;
    }
    if (end < text.len)
        buf_puts(&kept, OMISSION);
    source->text = arena_take(arena, &kept);
}
