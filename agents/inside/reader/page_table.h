/* A table on a page: where it ends, what its columns are, and which lines make one row. */
#ifndef AGENTS_READER_PAGE_TABLE_H
#define AGENTS_READER_PAGE_TABLE_H

#include "agents/inside/reader/page_lines.h"

/* What one line has in one column. */
struct piece {
    struct buf text;
    struct box box;
    size_t words;
    double first_word; /* its width */
    bool spans;        /* it reaches into another column */
};

struct table {
    const struct sheet *sheet;
    struct lines lines;
    struct columns columns;
    bool known;           /* the columns are those of an earlier table */
    struct piece *pieces; /* for each line, one for each column */
};

/* Line `at` has several phrases. Gives the lines around it that may be one table, none of which is
 * above `floor`. */
struct lines table_extent(const struct sheet *sheet, struct lines lines, size_t at, size_t floor);
/* Parts the phrases of `lines` where two columns are hardly more than a space apart. */
void table_part_close_cells(struct table *table);
/* Sets `columns`, `known` and `pieces`. The pieces' texts are for the caller to free. */
void table_find_columns(struct table *table);
/* Keeps the columns for a later page. */
void table_remember(const struct table *table);
void table_write_rows(const struct table *table);

static inline struct piece *table_piece(const struct table *table, size_t line, size_t column)
{
    return &table->pieces[line * table->columns.count + column];
}

#endif
