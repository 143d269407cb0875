#include "tui/talk/table.h"

#include <string.h>

enum {
    GAP_COLUMNS = 2,
    READABLE_COLUMNS = 10, /* text in a narrower column is a word to a row */
    LONG_WORD_COLUMNS = 20,
    LABEL_COLUMNS = 60
};

struct table_column {
    int widest;      /* of its cells */
    int widest_word; /* a figure must not be cut in two */
    bool to_right;
};

void table_add_row(struct table *table, struct arena *arena)
{
    struct rows *cells = arena_alloc(arena, sizeof *cells);
    ARENA_PUSH(arena, table->rows, table->count, cells);
}

static int widest_word_in(const char *text)
{
    int widest = 0;
    struct slice rest = slice_of(text);
    struct slice word;
    while (slice_split(&rest, ' ', &word))
        widest = larger(widest, text_width(word));
    return widest;
}

void table_add_cell(struct table *table, const char *text, bool to_right, struct arena *arena)
{
    struct rows *cells = table->rows[table->count - 1];
    if (cells->count == table->column_count) {
        struct table_column *added = arena_alloc(arena, sizeof *added);
        added->to_right = to_right;
        ARENA_PUSH(arena, table->columns, table->column_count, added);
    }
    struct table_column *column = table->columns[cells->count];
    column->widest = larger(column->widest, text_width(slice_of(text)));
    column->widest_word = larger(column->widest_word, widest_word_in(text));
    ARENA_PUSH(arena, cells->items, cells->count, text);
}

static int capped_width(const struct table_column *column, int cap)
{
    int whole_words = smaller(column->widest_word, LONG_WORD_COLUMNS);
    return smaller(column->widest, larger(cap, whole_words));
}

/* Takes from the widest columns until all fit. */
const int *table_fit(const struct table *table, int width, struct arena *arena)
{
    int *widths = arena_alloc(arena, (table->column_count + 1) * sizeof *widths);
    for (int cap = width; cap >= READABLE_COLUMNS; cap--) {
        int total = -GAP_COLUMNS;
        for (size_t i = 0; i < table->column_count && total <= width; i++) {
            widths[i] = capped_width(table->columns[i], cap);
            total += widths[i] + GAP_COLUMNS;
        }
        if (total <= width)
            return widths;
    }
    return NULL;
}

static void add_cell(struct buf *row, const char *cell, int width, bool to_right)
{
    struct slice text = slice_trim(slice_of(cell));
    int padding = larger(0, width - text_width(text));
    if (to_right)
        buf_printf(row, "%*s%.*s" PLAIN, padding, "", (int)text.len, text.ptr);
    else
        buf_printf(row, "%.*s" PLAIN "%*s", (int)text.len, text.ptr, padding, "");
}

static void add_grid_row(struct rows *rows, const struct table *table, const struct rows *cells,
                         const int *widths, const struct layout *layout)
{
    struct rows *wrapped = arena_alloc(layout->arena, (cells->count + 1) * sizeof *wrapped);
    size_t height = 0;
    for (size_t i = 0; i < cells->count; i++) {
        layout_wrap(layout, &wrapped[i], NO_MARGIN, cells->items[i], widths[i]);
        if (wrapped[i].count > height)
            height = wrapped[i].count;
    }
    for (size_t y = 0; y < height; y++) {
        struct buf row = { 0 };
        for (size_t i = 0; i < cells->count; i++) {
            const char *cell = y < wrapped[i].count ? wrapped[i].items[y] : "";
            if (i > 0)
                buf_printf(&row, "%*s", GAP_COLUMNS, "");
            add_cell(&row, cell, widths[i], table->columns[i]->to_right);
        }
        ARENA_PUSH(layout->arena, rows->items, rows->count, arena_take(layout->arena, &row));
    }
}

void table_put_in_columns(struct rows *rows, const struct table *table, size_t y, const int *widths,
                          const struct layout *layout)
{
    add_grid_row(rows, table, table->rows[y], widths, layout);
}

void table_put_labels(struct rows *rows, const struct table *table, const int *widths,
                      const struct layout *layout)
{
    struct rows dashes = { 0 };
    for (size_t i = 0; i < table->column_count; i++)
        rows_add(&dashes, layout->arena, DIM "%s", text_repeat("─", widths[i], layout->arena));
    add_grid_row(rows, table, table->rows[0], widths, layout);
    add_grid_row(rows, table, &dashes, widths, layout);
}

static bool is_empty(const char *cell)
{
    return text_width(slice_of(cell)) == 0;
}

static void add_list(struct rows *rows, const struct rows *cells, struct rows labels, int width,
                     const struct layout *layout)
{
    struct margin margin = { "• ", "    " };
    int room = width - text_width(slice_of(margin.rest)) + text_width(slice_of(margin.first));
    for (size_t i = 0; i < cells->count; i++) {
        const char *line = cells->items[i];
        if (is_empty(line))
            continue;
        if (i < labels.count && !is_empty(labels.items[i]))
            line = arena_printf(layout->arena, "%s" PLAIN ": %s",
                                text_cut(labels.items[i], LABEL_COLUMNS, layout->arena), line);
        layout_wrap(layout, rows, margin, line, room);
        margin.first = "  ";
    }
}

/* Whether each label is short enough to repeat, and has a value to stand beside. */
static bool labels_serve_alone(const struct table *table)
{
    const struct rows *labels = table->rows[0];
    for (size_t i = 0; i < labels->count; i++) {
        if (text_width(slice_of(labels->items[i])) > LABEL_COLUMNS)
            return false;
        bool is_shown = is_empty(labels->items[i]);
        for (size_t y = 1; y < table->count && !is_shown; y++)
            is_shown = i < table->rows[y]->count && !is_empty(table->rows[y]->items[i]);
        if (!is_shown)
            return false;
    }
    return true;
}

void table_put_as_list(struct rows *rows, const struct table *table, size_t y, int width,
                       const struct layout *layout)
{
    add_list(rows, table->rows[y], *table->rows[0], width, layout);
}

struct rows table_rows(const struct table *table, const struct layout *layout, int width)
{
    struct rows rows = { 0 };
    const int *widths = table_fit(table, width, layout->arena);
    if (widths != NULL)
        table_put_labels(&rows, table, widths, layout);
    else if (!labels_serve_alone(table))
        add_list(&rows, table->rows[0], (struct rows){ 0 }, width, layout);
    for (size_t y = 1; y < table->count; y++) {
        if (widths != NULL)
            table_put_in_columns(&rows, table, y, widths, layout);
        else
            table_put_as_list(&rows, table, y, width, layout);
    }
    return rows;
}
