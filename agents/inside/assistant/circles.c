#include "agents/inside/assistant/circles.h"

#include <ctype.h>
#include <string.h>

/* The longer the stretch, the less likely that it is said again on purpose. */
static const struct limit {
    size_t bytes;
    int times;
} limits[] = { { 80, 5 }, { 200, 3 }, { 500, 2 } };

/* A list that goes round counts on, so "12. " at the start of a line is left out. */
static struct slice without_item_number(struct slice line)
{
    size_t digits = 0;
    while (digits < line.len && isdigit((unsigned char)line.ptr[digits]))
        digits++;
    struct slice rest = slice_skip(line, digits);
    bool is_item = digits > 0 && (slice_starts(rest, ". ") || slice_starts(rest, ") "));
    return is_item ? rest : line;
}

static bool end_is_repeated(struct slice text, struct limit limit)
{
    if (text.len < limit.bytes)
        return false;
    const char *end = text.ptr + text.len - limit.bytes;
    struct slice rest = text;
    for (int times = 0; times < limit.times; times++) {
        const char *found = memmem(rest.ptr, rest.len, end, limit.bytes);
        if (found == NULL)
            return false;
        rest = slice_skip(rest, (size_t)(found - rest.ptr) + limit.bytes);
    }
    return true;
}

bool goes_round_in_circles(struct slice text)
{
    struct buf plain = { 0 };
    struct slice line;
    while (slice_split(&text, '\n', &line)) {
        if (plain.len > 0)
            buf_putc(&plain, '\n');
        buf_append(&plain, without_item_number(line));
    }
    bool repeated = false;
    for (size_t i = 0; i < COUNT(limits) && !repeated; i++)
        repeated = end_is_repeated(buf_slice(&plain), limits[i]);
    buf_free(&plain);
    return repeated;
}
