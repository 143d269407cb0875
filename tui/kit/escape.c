#include "tui/kit/escape.h"

#include "base/utf8.h"

static bool is_control(int32_t point)
{
    if (point < ' ') /* a bad byte is -1 */
        return point != '\n' && point != '\t';
    if (point >= 0x7F && point <= 0x9F)
        return true;
    /* Line separators, and what changes the direction of text. */
    return (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x206F);
}

static bool is_direction_mark(int32_t point)
{
    return point == 0x061C || point == 0x200E || point == 0x200F;
}

bool has_no_shape(int32_t point)
{
    static const int32_t ranges[][2] = {
        { 0, 0x1F },          { 0x7F, 0x9F },       { 0xAD, 0xAD },       { 0x34F, 0x34F },
        { 0x61C, 0x61C },     { 0x115F, 0x1160 },   { 0x17B4, 0x17B5 },   { 0x180B, 0x180F },
        { 0x200B, 0x200B },   { 0x200D, 0x200F },   { 0x2028, 0x202E },   { 0x2060, 0x206F },
        { 0xFE00, 0xFE0F },   { 0xFEFF, 0xFEFF },   { 0xFFF9, 0xFFFB },   { 0x1BCA0, 0x1BCA3 },
        { 0x1D173, 0x1D17A }, { 0x1F3FB, 0x1F3FF }, { 0xE0000, 0xE0FFF },
    };
    for (size_t i = 0; i < COUNT(ranges) && point >= ranges[i][0]; i++)
        if (point <= ranges[i][1])
            return true;
    return false;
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
