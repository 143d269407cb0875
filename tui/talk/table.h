/* A table, laid out. If the window is too narrow for its columns, each of its rows
 * becomes a short list in which every value has its column's label. */
#ifndef TUI_TALK_TABLE_H
#define TUI_TALK_TABLE_H

#include "tui/talk/inert_rows.h"

/* Starts as { 0 }. The first row holds the labels. */
struct table {
    struct rows **rows; /* of cells, whose links are inert already */
    size_t count;
    struct table_column **columns;
    size_t column_count;
};

void table_add_row(struct table *table, struct arena *arena);
/* Adds a cell to the last row. */
void table_add_cell(struct table *table, const char *text, bool to_right, struct arena *arena);
struct rows table_rows(const struct table *table, const struct layout *layout, int width);

/* For laying a table out a row at a time. The columns' widths, or NULL if they do not fit. */
const int *table_fit(const struct table *table, int width, struct arena *arena);
/* Each adds to `rows`: the labels with a rule under them, or the table's row `y`. */
void table_put_labels(struct rows *rows, const struct table *table, const int *widths,
                      const struct layout *layout);
void table_put_in_columns(struct rows *rows, const struct table *table, size_t y, const int *widths,
                          const struct layout *layout);
void table_put_as_list(struct rows *rows, const struct table *table, size_t y, int width,
                       const struct layout *layout);

#endif
