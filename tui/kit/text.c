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

/* Takes the marks that follow a character off `rest`, and adds them to it. */
static void take_marks(struct glyph *glyph, struct slice *rest)
{
    for (int marks = 1; marks <= MARKS_MAX && rest->len > 0; marks++) {
        struct slice after = *rest;
        int32_t point = utf8_next(&after);
        if (!is_mark(point))
            return;
        /* Persian needs the non-joiner. After ASCII it could only hide something. */
        if (point == NON_JOINER && glyph->chars[0] <= '~')
            return;
        glyph->chars[marks] = point;
        *rest = after;
    }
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
    if (!ascii_only)
        take_marks(&glyph, rest);
    return glyph;
}

int text_width(struct slice text)
{
    int width = 0;
    while (text.len > 0)
        width += glyph_next(&text).width;
    return width;
}

static size_t row_length(struct slice text, int width)
{
    struct slice rest = text;
    size_t word_end = 0; /* the last place where the row may end */
    int used = 0;
    while (rest.len > 0) {
        size_t start = text.len - rest.len;
        int columns = glyph_next(&rest).width;
        size_t end = text.len - rest.len;
        bool is_space = text.ptr[start] == ' ';
        if (text.ptr[start] == '\n')
            return end;
        if (used > 0 && columns > 0 && used + columns > width) {
            if (!is_space)
                return word_end > 0 ? word_end : start;
            /* A space that carries marks must be seen, so it starts the next row. */
            return end == start + 1 ? end : start;
        }
        used += columns;
        if (is_space || columns == 2) /* Chinese has no spaces, and may be cut anywhere */
            word_end = end;
    }
    return text.len;
}

struct slice text_take_row(struct slice *rest, int width)
{
    struct slice row = { rest->ptr, row_length(*rest, width) };
    *rest = (struct slice){ rest->ptr + row.len, rest->len - row.len };
    return row;
}

/* The longest start of `text` that fits. */
static struct slice fitting_start(struct slice text, int width)
{
    struct slice rest = text;
    size_t len = 0;
    while (rest.len > 0) {
        width -= glyph_next(&rest).width;
        if (width < 0)
            break;
        len = text.len - rest.len;
    }
    return (struct slice){ text.ptr, len };
}

const char *text_cut(const char *text, int width, struct arena *arena)
{
    struct slice whole = slice_of(text);
    if (fitting_start(whole, width).len == whole.len)
        return text;
    if (width <= 0)
        return "";
    struct slice start = fitting_start(whole, width - 1);
    return arena_printf(arena, "%.*s…", (int)start.len, start.ptr);
}

const char *text_fit(const char *text, int width, struct arena *arena)
{
    const char *shown = text_cut(text, width, arena);
    int padding = larger(0, width - text_width(slice_of(shown)));
    return arena_printf(arena, "%s%*s", shown, padding, "");
}

const char *text_repeat(const char *piece, int times, struct arena *arena)
{
    size_t len = strlen(piece);
    size_t count = (size_t)larger(times, 0);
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
        if (point < 0 || point == '\n' || glyph.chars[0] == point) {
            buf_append(&out, bytes);
            continue;
        }
        while (bytes.len > 0)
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
            if (is_style(row.ptr[i]))
                style = row.ptr[i];
        margin.first = margin.rest;
    } while (rest.len > 0);
}

/* The text with each run of spaces made one space, and none at its ends. */
static const char *squeezed(const char *text, struct arena *arena)
{
    struct buf out = { 0 };
    bool owes_space = false;
    bool has_words = false;
    for (; *text != '\0'; text++) {
        if (*text == ' ') {
            owes_space = has_words;
            continue;
        }
        if (owes_space && !is_style(*text)) {
            buf_putc(&out, ' ');
            owes_space = false;
        }
        buf_putc(&out, *text);
        if (!is_style(*text))
            has_words = true;
    }
    return arena_take(arena, &out);
}

void rows_spread(struct rows *rows, struct arena *arena, const char *line, int width)
{
    const char *gap = strstr(line, "  ");
    if (gap == NULL || text_width(slice_trim(slice_of(line))) <= width) {
        rows_wrap(rows, arena, NO_MARGIN, arena_text(arena, slice_trim(slice_of(line))), width);
        return;
    }
    const char *left = arena_text(arena, (struct slice){ line, (size_t)(gap - line) });
    const char *right = squeezed(gap, arena);
    int right_width = text_width(slice_of(right));
    rows_wrap(rows, arena, NO_MARGIN, left, width);
    if (right_width > width) {
        rows_wrap(rows, arena, (struct margin){ "  ", "  " }, right, width);
        return;
    }
    if (text_width(slice_of(rows->items[rows->count - 1])) + 1 + right_width > width)
        rows_add(rows, arena, "%s", "");
    const char **last = &rows->items[rows->count - 1];
    int padding = width - text_width(slice_of(*last)) - right_width;
    *last = arena_printf(arena, "%s%*s" PLAIN "%s", *last, padding, "", right);
}

void rows_beside(struct rows *rows, struct arena *arena, const struct column texts[static 2],
                 int width)
{
    struct rows sides[2] = { 0 };
    int half = width / 2;
    if (width < NARROW_COLUMNS) {
        for (int i = 0; i < 2; i++) {
            rows_add(rows, arena, BOLD "%s", texts[i].label);
            rows_wrap(rows, arena, (struct margin){ GUTTER, GUTTER }, texts[i].text, width);
        }
        return;
    }
    for (int i = 0; i < 2; i++) {
        rows_add(&sides[i], arena, BOLD "%s", texts[i].label);
        rows_wrap(&sides[i], arena, (struct margin){ GUTTER, GUTTER }, texts[i].text, half - 1);
    }
    for (size_t i = 0; i < sides[0].count || i < sides[1].count; i++) {
        const char *left = i < sides[0].count ? sides[0].items[i] : "";
        const char *right = i < sides[1].count ? sides[1].items[i] : "";
        int padding = half - text_width(slice_of(left));
        rows_add(rows, arena, "%s" PLAIN "%*s%s", left, padding, "", right);
    }
}
