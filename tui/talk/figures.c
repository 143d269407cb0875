#include "tui/talk/figures.h"

#include <ctype.h>
#include <string.h>
#include <wctype.h>

enum { SHORT_FIGURE_BYTES = 24 };

/* What stood before a byte. The end of a row may or may not stand for a space. */
enum gap { NO_GAP, SPACE, ROW_END };
enum mark { UNMARKED, FIGURE_START, FIGURE_REST };

/* The bytes that count when texts are compared, and an `enum gap` for each. */
struct seen_text {
    const char *bytes, *gaps;
    size_t len;
};

static bool is_space(struct glyph glyph)
{
    static const wchar_t unbreakable[] = L"\u00A0\u2007\u202F";
    if (glyph.width == 0)
        return false;
    return iswspace((wint_t)glyph.chars[0]) || wcschr(unbreakable, glyph.chars[0]) != NULL;
}

/* Markdown's signs vanish when it is drawn, and brackets appear when a link is made inert. */
static bool counts(struct glyph glyph)
{
    if (glyph.width == 0 || is_space(glyph))
        return false;
    return wcschr(L"*_`\\[]", glyph.chars[0]) == NULL;
}

static struct seen_text seen_in(struct rows rows, struct arena *arena)
{
    struct buf bytes = { 0 };
    struct buf gaps = { 0 };
    for (size_t i = 0; i < rows.count; i++) {
        enum gap gap = ROW_END;
        for (struct slice rest = slice_of(rows.items[i]); rest.len > 0;) {
            const char *start = rest.ptr;
            struct glyph glyph = glyph_next(&rest);
            if (gap == NO_GAP && (is_space(glyph) || *start == '\n'))
                gap = SPACE;
            if (!counts(glyph))
                continue;
            for (const char *at = start; at < rest.ptr; at++) {
                buf_putc(&bytes, *at);
                buf_putc(&gaps, (char)gap);
                gap = NO_GAP;
            }
        }
    }
    struct seen_text seen = { .len = bytes.len };
    seen.bytes = arena_text(arena, buf_slice(&bytes));
    seen.gaps = arena_text(arena, buf_slice(&gaps));
    buf_free(&bytes);
    buf_free(&gaps);
    return seen;
}

struct figures figures_unsupported(const Pb__Grounds *grounds, struct arena *arena)
{
    struct figures figures = { 0 };
    if (grounds == NULL)
        return figures;
    figures.items = arena_alloc(arena, (grounds->n_unsupported + 1) * sizeof *figures.items);
    for (size_t i = 0; i < grounds->n_unsupported; i++) {
        struct seen_text figure = seen_in((struct rows){ &grounds->unsupported[i], 1 }, arena);
        if (figure.len > 0) {
            figures.items[figures.count] = figure;
            figures.count++;
        }
    }
    return figures;
}

static bool is_digit_at(struct seen_text text, size_t at)
{
    return at < text.len && isdigit((unsigned char)text.bytes[at]);
}

/* Whether it is the point or the comma of 5.50 or 1,500. */
static bool joins_digits(struct seen_text text, size_t at)
{
    if (at == 0 || !is_digit_at(text, at - 1) || !is_digit_at(text, at + 1))
        return false;
    if (text.gaps[at] != NO_GAP || text.gaps[at + 1] != NO_GAP)
        return false;
    return text.bytes[at] == '.' || text.bytes[at] == ',';
}

/* Whether a cut before `at` would go through a number or a word, as a 5 in 185 or in 5.50 does. */
static bool cuts_through(struct seen_text text, size_t at)
{
    if (at == 0 || at == text.len || text.gaps[at] != NO_GAP)
        return false;
    if (isalpha((unsigned char)text.bytes[at - 1]) && isalpha((unsigned char)text.bytes[at]))
        return true;
    if (is_digit_at(text, at - 1) && is_digit_at(text, at))
        return true;
    return joins_digits(text, at) || joins_digits(text, at - 1);
}

/* "1 5" is not "15". */
static bool has_same_spaces(struct seen_text text, size_t at, struct seen_text figure)
{
    for (size_t i = 1; i < figure.len; i++)
        if (text.gaps[at + i] == SPACE && figure.gaps[i] == NO_GAP)
            return false;
    return true;
}

/* Sets an `enum mark` for each byte of each place where the figure stands. False if there is none.
 */
static bool find_figure(struct seen_text text, struct seen_text figure, char *marks)
{
    bool any = false;
    size_t from = 0;
    for (;;) {
        const char *found = memmem(text.bytes + from, text.len - from, figure.bytes, figure.len);
        if (found == NULL)
            return any;
        size_t at = (size_t)(found - text.bytes);
        size_t end = at + figure.len;
        /* Places may overlap, as 11 does in "1 11". For a quotation, trying each costs too much. */
        from = figure.len <= SHORT_FIGURE_BYTES ? at + 1 : end;
        if (!has_same_spaces(text, at, figure))
            continue;
        if (cuts_through(text, at) || cuts_through(text, end))
            continue;
        if (marks[at] == UNMARKED)
            marks[at] = FIGURE_START;
        memset(marks + at + 1, FIGURE_REST, figure.len - 1);
        any = true;
    }
}

/* Takes this row's share off the front of `marks`. */
static const char *marked_row(const char *row, const char **marks, struct arena *arena)
{
    struct buf out = { 0 };
    char style = PLAIN[0]; /* the row's own, to go back to after a figure */
    bool marking = false;
    for (struct slice rest = slice_of(row); rest.len > 0;) {
        struct slice bytes = rest;
        struct glyph glyph = glyph_next(&rest);
        bytes.len -= rest.len;
        bool in_figure = marking && **marks == FIGURE_REST; /* such as a space within a date */
        if (counts(glyph)) {
            in_figure = **marks != UNMARKED;
            *marks += bytes.len;
        }
        if (glyph.style != 0)
            style = glyph.style;
        if (in_figure && !marking)
            buf_puts(&out, MARKED);
        if (marking && !in_figure)
            buf_putc(&out, style);
        marking = in_figure;
        if (glyph.style == 0 || !marking)
            buf_append(&out, bytes);
    }
    if (marking)
        buf_putc(&out, style);
    return arena_take(arena, &out);
}

void figures_mark(struct figures figures, struct rows rows, struct arena *arena)
{
    if (figures.count == 0)
        return;
    struct arena scratch = { 0 };
    struct seen_text text = seen_in(rows, &scratch);
    char *marks = arena_alloc(&scratch, text.len + 1);
    bool any = false;
    for (size_t i = 0; i < figures.count; i++)
        if (find_figure(text, figures.items[i], marks))
            any = true;
    const char *next = marks;
    for (size_t i = 0; any && i < rows.count; i++)
        rows.items[i] = marked_row(rows.items[i], &next, arena);
    arena_free(&scratch);
}

bool row_is_marked(const char *row)
{
    return strchr(row, MARKED[0]) != NULL;
}

struct rows figures_marked_lines(const Pb__Grounds *grounds, const char *text, struct arena *arena)
{
    struct rows lines = { 0 };
    struct slice rest = slice_of(text);
    struct slice line;
    while (slice_split(&rest, '\n', &line))
        ARENA_PUSH(arena, lines.items, lines.count, arena_text(arena, line));
    figures_mark(figures_unsupported(grounds, arena), lines, arena);
    return lines;
}

const char *row_with_signs(const char *row, const char *sign, struct arena *arena)
{
    struct buf out = { 0 };
    for (const char *at = row; *at != '\0'; at++) {
        if (!is_style(*at))
            buf_putc(&out, *at);
        else if (*at != MARKED[0])
            buf_puts(&out, sign);
    }
    return arena_take(arena, &out);
}
