/* An answer's table, laid out. If the window is too narrow for its columns, each of its rows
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

#endif
