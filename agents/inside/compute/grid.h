/* The reader's text of a CSV file or a workbook, cut into tables, each with its headings. */
#ifndef AGENTS_COMPUTE_GRID_H
#define AGENTS_COMPUTE_GRID_H

#include "base/arena.h"

enum { GRID_COLUMNS_MAX = 64 };

struct grid_row {
    struct slice text;
    uint32_t line; /* in the document's text, from 1 */
};

struct grid {
    const char *sheet;     /* its name; NULL in a CSV file */
    const char *title;     /* the rows above the headings, folded */
    struct slice headings; /* one row; empty if the table has none */
    const char *doubts;    /* about how a paper was read, a line for each; else NULL */
    struct grid_row *rows;
    size_t count;
};

struct grids {
    struct grid **items;
    size_t count;
};

struct cells {
    struct slice items[GRID_COLUMNS_MAX]; /* those past `count` are empty */
    size_t count;
};

/* The tables borrow from `text`. */
struct grids grids_of(const char *text, struct arena *arena);
void cells_of(struct slice row, struct cells *cells);

#endif
