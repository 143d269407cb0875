/* A page's table, gathered cell by cell and then written with each value in its column. */
#ifndef AGENTS_READER_HTML_TABLE_H
#define AGENTS_READER_HTML_TABLE_H

#include <glib.h>

#include "base/buf.h"

struct html_cell {
    struct buf text;
    size_t across, down; /* how many columns and rows it spans */
    bool holds_layout;   /* a heading or another table */
};

struct html_table {
    GArray *cells;      /* each with its place */
    GArray *spans;      /* for each column, the first row that no earlier cell reaches down to */
    size_t group_start; /* the first of the cells in this group of rows */
    size_t row, column;
    bool has_headings; /* so it is surely data, and does not just lay the page out */
};

struct html_table html_table_begin(void);
/* No cell spans from the head into the body, or from one body into the next. */
void html_table_end_group(struct html_table *table);
/* Takes over the cell's text. */
void html_table_add(struct html_table *table, struct html_cell cell);
void html_table_end_row(struct html_table *table);
/* Also frees the table. */
void html_table_write(struct html_table *table, struct buf *out, bool for_draft);

#endif
