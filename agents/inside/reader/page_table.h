/* A table on a page: where it ends, what its columns are, and which lines make one row. */
#ifndef AGENTS_READER_PAGE_TABLE_H
#define AGENTS_READER_PAGE_TABLE_H

#include "agents/inside/reader/page_lines.h"

/* Two columns are often just labels and what they label. This many are surely a table. */
enum { WIDE_COLUMNS = 3 };

enum { HEADING_LINES = 3 }; /* words this far down may be headings */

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
    bool expected;        /* it stands where the table before it would go on */
    bool known;           /* the columns are those of an earlier table */
    bool unsure;          /* some cells lie between two headings, and went to the nearer */
    struct piece *pieces; /* for each line, one for each column */
};

/* Line `at` has several phrases. Gives the lines around it that may be one table, none of which is
 * above `floor`. */
struct lines table_extent(const struct sheet *sheet, struct lines lines, size_t at, size_t floor);
/* Parts the phrases of `lines` where two columns are hardly more than a space apart. */
void table_part_close_cells(struct table *table);
/* Sets `columns` and `known`. */
void table_find_columns(struct table *table);
/* If the table goes on from an earlier one, gives it those columns, and sets `known`. */
void table_take_earlier_columns(struct table *table);
/* Whether it may go on from the page before, though its columns are not where they were there. */
bool table_is_adrift(const struct table *table);
/* Sets `pieces`, whose texts are for the caller to free. */
void table_find_pieces(struct table *table);
/* Keeps the columns for a later page. */
void table_remember(const struct table *table);
void table_write_rows(const struct table *table);

/* The first column that the box fills a good part of, or else the nearest. */
size_t column_of(const struct columns *columns, struct box box);

static inline struct piece *table_piece(const struct table *table, size_t line, size_t column)
{
    return &table->pieces[line * table->columns.count + column];
}

#endif
