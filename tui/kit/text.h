/* Text as the screens hold it: UTF-8, with a byte wherever the style changes. Those bytes occur in
 * no UTF-8, and the codec passes nothing else, so no agent can choose a style. */
#ifndef TUI_KIT_TEXT_H
#define TUI_KIT_TEXT_H

#include <wchar.h>

#include "base/arena.h"
#include "base/error.h"

#define PLAIN "\xF5"
#define BOLD "\xF6"
#define DIM "\xF7"
#define ITALIC "\xF8"
#define CODE "\xF9"
#define HEADING "\xFA"
/* The rest are the program's own: Markdown gives none of them. */
#define ON_WEB "\xFB"
#define ON_LOCAL "\xFC"
#define WARNING "\xFD"
#define TROUBLE "\xFE"
#define MARKED "\xFF"

/* Below this width, as on a phone, the screens are laid out more tightly. */
enum { NARROW_COLUMNS = 60 };

static inline bool is_style(char byte)
{
    return (unsigned char)byte >= (unsigned char)PLAIN[0];
}

/* From now on, show all that is not ASCII as a look-alike or as its number. */
void text_use_ascii(void);

/* One character with its marks, as it will be drawn. A style, a control or anything invisible has
 * width 0 and no characters. */
struct glyph {
    wchar_t chars[12];
    int width;
    char style; /* or 0 */
};
/* Takes one off `rest`, which is not empty. */
struct glyph glyph_next(struct slice *rest);

int text_width(struct slice text);
/* Takes off `rest` what fits on one row, with the space or line feed that ends it. */
struct slice text_take_row(struct slice *rest, int width);
/* The text itself if it fits in `width`, or else its start and an ellipsis. */
const char *text_cut(const char *text, int width, struct arena *arena);
/* The same, padded to exactly `width` columns. */
const char *text_fit(const char *text, int width, struct arena *arena);
const char *text_repeat(const char *piece, int times, struct arena *arena);
/* Spells out, as <U+200B>, whatever drawing would leave out or change. */
const char *text_exact(const char *text, struct arena *arena);
/* Use this and not inert_line(): drawing leaves out invisible characters, and that could join a
 * link together again. */
const char *text_inert_line(const char *untrusted_text, struct arena *arena);
/* An error's detail. It is inert, unless it can only quote the person or their settings. */
const char *text_detail(const struct error *err, struct arena *arena);

struct rows {
    const char **items;
    size_t count;
};
PRINTF_LIKE(3, 4) void rows_add(struct rows *rows, struct arena *arena, const char *format, ...);

/* What stands before the first row of a text, and before the others. */
struct margin {
    const char *first, *rest;
};
#define NO_MARGIN ((struct margin){ "", "" })
/* Adds at least one row. `width` includes the margin. */
void rows_wrap(struct rows *rows, struct arena *arena, struct margin margin, const char *text,
               int width);
/* For a line whose columns are lined up with spaces. If it is too wide, its first column is wrapped
 * and the others go to the right edge. */
void rows_spread(struct rows *rows, struct arena *arena, const char *line, int width);

/* Anyone's text stands behind this, so that it cannot pass for the program's. */
#define GUTTER DIM "│ " PLAIN
struct column {
    const char *label, *text;
};
/* Adds two texts side by side, each behind a gutter. In a narrow window one follows the other. */
void rows_beside(struct rows *rows, struct arena *arena, const struct column texts[static 2],
                 int width);

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

static inline int larger(int a, int b)
{
    return a > b ? a : b;
}

#endif
