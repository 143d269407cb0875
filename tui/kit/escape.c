#include "tui/kit/escape.h"

#include "base/utf8.h"

static bool is_control(int32_t point)
{
    return (point < ' ' && point != '\n' && point != '\t') || (point >= 0x7F && point <= 0x9F) ||
           (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x206F);
}

static bool is_direction_mark(int32_t point)
{
    return point == 0x061C || point == 0x200E || point == 0x200F;
}

void escape_append(struct buf *out, struct slice untrusted_text)
{
    while (untrusted_text.len > 0) {
        int32_t point = utf8_next(&untrusted_text);
        if (point != '\r' && !is_direction_mark(point)) /* both are common, and innocent */
            utf8_put(out, is_control(point) ? UTF8_REPLACEMENT : point);
    }
}

void escape_print(FILE *stream, struct slice untrusted_text)
{
    struct buf text = { 0 };
    escape_append(&text, untrusted_text);
    fputs(buf_text(&text), stream);
    buf_free(&text);
}

const char *escape_line(const char *untrusted_text, struct arena *arena)
{
    struct buf text = { 0 };
    escape_append(&text, slice_of(untrusted_text));
    char *line = arena_take(arena, &text);
    for (char *at = line; *at != '\0'; at++)
        if (*at == '\n' || *at == '\t')
            *at = ' ';
    return line;
}
