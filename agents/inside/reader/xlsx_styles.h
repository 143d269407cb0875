/* Excel's cell styles and formatted strings. */
#ifndef AGENTS_READER_XLSX_STYLES_H
#define AGENTS_READER_XLSX_STYLES_H

#include "agents/inside/reader/number_format.h"
#include "agents/inside/reader/package.h"
#include "agents/inside/reader/pen.h"

struct cell_font {
    struct look look;
    bool tiny;
    long ink; /* see colours.h */
};

struct cell_style {
    const struct number_format *format;
    struct cell_font font;
    long ground;
};

/* A string is a list of these. */
struct piece {
    const char *text;
    const struct cell_font *font; /* NULL for the cell's own */
    struct piece *next;
};

/* Gives each `struct cell_style`, by the index that a cell names. There is at least one. `path` may
 * be NULL. The caller frees the array. */
GPtrArray *cell_styles_read(struct package *package, const char *path);
bool cell_font_is_unseen(const struct cell_style *style, const struct cell_font *font);

/* From an <si>, an <is> or a comment's <text>. NULL for an empty string. */
struct piece *pieces_of(const xmlNode *item, struct arena *arena);
void pieces_write(struct buf *out, const struct piece *pieces, const struct cell_style *style,
                  bool for_draft);
/* Undoes Excel's way of writing a character by its number: _x000D_. */
NEVER_NULL char *excel_unescaped(const char *text, struct arena *arena);
/* From "C7", counting from 0. False if it is no reference. Moves `*reference` past it. */
bool excel_place(const char **reference, size_t *row, size_t *column);

#endif
