#include "tui/kit/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "tui/kit/escape.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"

enum { MARKS_MAX = 3, TAB_COLUMNS = 4, NON_JOINER = 0x200C };

static bool ascii_only;

void text_use_ascii(void)
{
    ascii_only = true;
}

/* No look-alike is a dot, a colon or a slash: those would make links of text that was inert. */
static struct glyph in_ascii(int32_t point)
{
    static const wchar_t shapes[] = L"─═│┃╭╮╰╯┼├┤•·›…‘’“”–—↑↓█░✓✗\u00A0\uFFFD";
    static const wchar_t likes[] = L"-=||+++++++*->~''\"\"--^v#-+x ?";
    struct glyph glyph = { .width = 1 };
    const wchar_t *known = wcschr(shapes, point);
    if (known != NULL)
        glyph.chars[0] = likes[known - shapes];
    else
        glyph.width = swprintf(glyph.chars, COUNT(glyph.chars), L"<U+%04X>", (unsigned)point);
    return glyph;
}

static bool is_mark(int32_t point)
{
    return point >= 0x300 && !has_no_shape(point) && wcwidth(point) == 0;
}

struct glyph glyph_next(struct slice *rest)
{
    char first = rest->ptr[0];
    int32_t point = utf8_next(rest);
    if (is_style(first))
        return (struct glyph){ .style = first };
    if (point == '\t')
        return (struct glyph){ L"    ", .width = TAB_COLUMNS };
    if (has_no_shape(point) || (is_mark(point) && !ascii_only))
        return (struct glyph){ .width = 0 };
    if (point < 0 || wcwidth(point) < 0)
        point = UTF8_REPLACEMENT;
    if (ascii_only && point > '~')
        return in_ascii(point);
    struct glyph glyph = { { point }, .width = wcwidth(point) };
    for (int marks = 1; marks <= MARKS_MAX && rest->len > 0 && !ascii_only; marks++) {
        struct slice after = *rest;
        point = utf8_next(&after);
        /* Persian needs the non-joiner. After ASCII it could only hide something. */
        if (!is_mark(point) || (point == NON_JOINER && glyph.chars[0] <= '~'))
            break;
        glyph.chars[marks] = point;
        *rest = after;
    }
    return glyph;
}

int text_width(struct slice text)
{
    int width = 0;
    while (text.len > 0)
        width += glyph_next(&text).width;
    return width;
}

struct slice text_take_row(struct slice *rest, int width)
{
    struct slice at = *rest;
    size_t len = 0, word_end = 0;
    for (int used = 0; at.len > 0;) {
        char first = at.ptr[0];
        int next = glyph_next(&at).width;
        bool full = used > 0 && used + next > width;
        if (full && first != ' ') {
            len = word_end > 0 ? word_end : len;
            break;
        }
        len = rest->len - at.len;
        if (first == '\n' || (full && next == 1 && rest->ptr[len - 1] == ' '))
            break;
        if (full) { /* a space that carries marks must be seen, so it starts the next row */
            len = (size_t)((const char *)memrchr(rest->ptr, ' ', len) - rest->ptr);
            break;
        }
        used += next;
        word_end = first == ' ' || next == 2 ? len : word_end;
    }
    struct slice row = { rest->ptr, len };
    *rest = (struct slice){ rest->ptr + len, rest->len - len };
    return row;
}

const char *text_fit(const char *text, int width, struct arena *arena)
{
    struct slice rest = slice_of(text);
    bool cut = text_width(rest) > width;
    int room = width - cut;
    for (struct slice after = rest; after.len > 0; rest = after) {
        int next = glyph_next(&after).width;
        if (next > room)
            break;
        room -= next;
    }
    return arena_printf(arena, "%.*s%s%*s", (int)(rest.ptr - text), text,
                        cut && width > 0 ? "…" : "", larger(room, 0), "");
}

const char *text_repeat(const char *piece, int times, struct arena *arena)
{
    size_t len = strlen(piece), count = (size_t)larger(times, 0);
    char *text = arena_alloc(arena, len * count + 1);
    for (size_t i = 0; i < count; i++)
        memcpy(text + i * len, piece, len + 1);
    return text;
}

const char *text_exact(const char *text, struct arena *arena)
{
    struct buf out = { 0 };
    for (struct slice rest = slice_of(text); rest.len > 0;) {
        struct slice bytes = rest;
        struct glyph glyph = glyph_next(&rest);
        bytes.len -= rest.len;
        struct slice copy = bytes;
        int32_t point = utf8_next(&copy);
        if (point < 0 || point == '\n' || glyph.chars[0] == point)
            buf_append(&out, bytes);
        else
            for (; bytes.len > 0;)
                buf_printf(&out, "<U+%04X>", (unsigned)utf8_next(&bytes));
    }
    return arena_take(arena, &out);
}

const char *text_inert_line(const char *untrusted_text, struct arena *arena)
{
    return inert_line(text_exact(untrusted_text, arena), arena);
}

const char *text_detail(const struct error *err, struct arena *arena)
{
    const char *line = escape_line(err->detail, arena);
    return phrase_detail_is_own(err) ? text_exact(line, arena) : text_inert_line(line, arena);
}

void rows_add(struct rows *rows, struct arena *arena, const char *format, ...)
{
    va_list args;
    char *row;
    va_start(args, format);
    if (vasprintf(&row, format, args) < 0)
        out_of_memory();
    va_end(args);
    ARENA_PUSH(arena, rows->items, rows->count, arena_strdup(arena, row));
    free(row);
}

void rows_wrap(struct rows *rows, struct arena *arena, struct margin margin, const char *text,
               int width)
{
    struct slice rest = slice_of(text);
    char style = PLAIN[0];
    do {
        struct slice row = text_take_row(&rest, width - text_width(slice_of(margin.first)));
        rows_add(rows, arena, "%s%c%.*s", margin.first, style, (int)row.len, row.ptr);
        for (size_t i = 0; i < row.len; i++)
            style = is_style(row.ptr[i]) ? row.ptr[i] : style;
        margin.first = margin.rest;
    } while (rest.len > 0);
}

void rows_beside(struct rows *rows, struct arena *arena, const struct column texts[static 2],
                 int width)
{
    struct rows sides[2] = { 0 };
    int half = width / 2;
    for (int i = 0; i < 2; i++) {
        rows_add(&sides[i], arena, BOLD "%s", texts[i].label);
        rows_wrap(&sides[i], arena, (struct margin){ GUTTER, GUTTER }, texts[i].text, half - 1);
    }
    for (size_t i = 0; i < sides[0].count || i < sides[1].count; i++) {
        const char *left = i < sides[0].count ? sides[0].items[i] : "";
        rows_add(rows, arena, "%s" PLAIN "%*s%s", left, half - text_width(slice_of(left)), "",
                 i < sides[1].count ? sides[1].items[i] : "");
    }
}
