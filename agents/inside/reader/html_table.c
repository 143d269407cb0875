#include "agents/inside/reader/html_table.h"

#include <string.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/reading.h"

/* A cell may span no further than COLUMNS_MAX. More than SHORT_BYTES is prose, and not a value. */
enum { COLUMNS_MAX = 1000, SHORT_BYTES = 300 };

/* A cell that has text. */
struct placed {
    struct html_cell cell;
    size_t row, column;
    size_t end_row; /* the first that it does not reach */
};

struct html_table html_table_begin(void)
{
    return (struct html_table){ .cells = g_array_new(false, false, sizeof(struct placed)),
                                .spans = g_array_new(false, true, sizeof(size_t)) };
}

static struct placed *placed_at(const struct html_table *table, size_t index)
{
    return &g_array_index(table->cells, struct placed, index);
}

void html_table_end_group(struct html_table *table)
{
    for (; table->group_start < table->cells->len; table->group_start++) {
        struct placed *placed = placed_at(table, table->group_start);
        placed->end_row = MIN(placed->end_row, table->row);
    }
    g_array_set_size(table->spans, 0);
}

static bool is_spanned(const struct html_table *table, size_t column)
{
    return column < table->spans->len && g_array_index(table->spans, size_t, column) > table->row;
}

void html_table_add(struct html_table *table, struct html_cell cell)
{
    while (is_spanned(table, table->column))
        table->column++;
    struct placed placed = { cell, table->row, table->column, table->row + cell.down };
    table->column += MIN(cell.across, COLUMNS_MAX);
    size_t reach = MIN(table->column, COLUMNS_MAX);
    if (cell.down > 1 && table->spans->len < reach)
        g_array_set_size(table->spans, (unsigned)reach);
    for (size_t column = placed.column; cell.down > 1 && column < reach; column++)
        g_array_index(table->spans, size_t, column) = placed.end_row;
    if (placed.column >= COLUMNS_MAX)
        placed.end_row = table->row + 1;
    if (slice_trim(buf_slice(&cell.text)).len > 0)
        g_array_append_val(table->cells, placed);
    else
        buf_free(&cell.text);
}

void html_table_end_row(struct html_table *table)
{
    table->row++;
    table->column = 0;
}

static struct slice text_of(const struct placed *placed)
{
    return slice_trim(buf_slice(&placed->cell.text));
}

/* Whether any two cells stand side by side. If not, the table is only a frame. */
static bool has_columns(const struct html_table *table)
{
    for (size_t i = 1; i < table->cells->len; i++)
        if (placed_at(table, i)->row < placed_at(table, i - 1)->end_row)
            return true;
    return table->has_headings;
}

/* Mail and old pages are laid out in tables. Such a row is written as the paragraphs that it holds.
 */
static bool is_layout(const struct html_table *table, size_t first, size_t end)
{
    if (table->has_headings)
        return false;
    for (size_t i = first; i < end; i++) {
        const struct placed *placed = placed_at(table, i);
        struct slice text = text_of(placed);
        bool is_long = text.len > SHORT_BYTES;
        bool has_lines = memchr(text.ptr, '\n', text.len) != NULL;
        bool has_rows = memmem(text.ptr, text.len, " | ", strlen(" | ")) != NULL;
        bool alone = end - first == 1;
        if (placed->cell.holds_layout && (is_long || (alone && (has_rows || has_lines))))
            return true;
        if (alone && is_long && has_lines)
            return true;
    }
    return false;
}

static bool is_amount(struct slice text)
{
    static GRegex *amount;
    if (amount == NULL)
        amount = g_regex_new("^[-+(\\x{2212}\\p{Sc}A-Z ]{0,5}\\d+([ ,.']\\d{2,3})*([.,]\\d)?"
                             "[-)\\p{Sc}A-Z ]{0,5}$",
                             0, 0, NULL);
    return g_regex_match_full(amount, text.ptr, (gssize)text.len, 0, 0, NULL, NULL);
}

static void add_at(struct row *row, size_t column, struct slice text)
{
    row->cells = MAX(row->cells, column);
    row_add(row, text);
}

/* A row must make sense alone, so what reaches down into it is said again. An amount is not, since
 * it would be summed twice. */
static void add_from_above(struct row *row, const struct placed *placed)
{
    struct slice text = text_of(placed);
    if (text.len > SHORT_BYTES || (placed->column > 0 && is_amount(text)))
        text = slice_of("(as above)");
    add_at(row, placed->column, text);
}

/* The rows of a table within the cell are parted by semicolons. */
static void add_own(struct row *row, const struct placed *placed)
{
    struct slice rest = text_of(placed);
    if (!placed->cell.holds_layout) {
        add_at(row, placed->column, rest);
        return;
    }
    struct buf joined = { 0 };
    for (struct slice line; slice_split(&rest, '\n', &line);) {
        size_t level = 0;
        while (level < line.len && line.ptr[level] == '#')
            level++;
        if (level > 0 && slice_starts(slice_skip(line, level), " ")) /* a heading's mark */
            line = slice_skip(line, level + 1);
        if (line.len > 0 && joined.len > 0)
            buf_puts(&joined, "; ");
        buf_append(&joined, line);
    }
    add_at(row, placed->column, buf_slice(&joined));
    buf_free(&joined);
}

static int by_column(const void *left, const void *right)
{
    const struct placed *a = *(struct placed *const *)left;
    const struct placed *b = *(struct placed *const *)right;
    return (a->column > b->column) - (a->column < b->column);
}

/* `shown` has the cells of the row before, and is left with this row's. */
static void write_row(const struct html_table *table, size_t first, size_t end, GPtrArray *shown,
                      struct row *row)
{
    size_t number = placed_at(table, first)->row;
    for (unsigned i = shown->len; i > 0; i--) {
        const struct placed *earlier = shown->pdata[i - 1];
        if (earlier->end_row <= number)
            g_ptr_array_remove_index_fast(shown, i - 1);
    }
    for (size_t i = first; i < end; i++)
        g_ptr_array_add(shown, placed_at(table, i));
    g_ptr_array_sort(shown, by_column);
    for (unsigned i = 0; i < shown->len; i++) {
        const struct placed *placed = shown->pdata[i];
        if (placed->row == number)
            add_own(row, placed);
        else
            add_from_above(row, placed);
    }
    row_end(row);
}

static void write_blocks(const struct html_table *table, size_t first, size_t end, struct buf *out)
{
    for (size_t i = first; i < end; i++) {
        struct slice text = text_of(placed_at(table, i));
        size_t breaks = memchr(text.ptr, '\n', text.len) != NULL ? 2 : 1;
        lines_break(out, breaks);
        buf_append(out, text);
        lines_break(out, breaks);
    }
}

void html_table_write(struct html_table *table, struct buf *out, bool for_draft)
{
    struct row row = { .out = out, .for_draft = for_draft };
    GPtrArray *shown = g_ptr_array_new();
    bool only_a_frame = !has_columns(table);
    size_t count = table->cells->len;
    for (size_t first = 0, end = 0; first < count && out->len <= READING_TEXT_MAX; first = end) {
        while (end < count && placed_at(table, end)->row == placed_at(table, first)->row)
            end++;
        if (only_a_frame || is_layout(table, first, end))
            write_blocks(table, first, end, out);
        else
            write_row(table, first, end, shown, &row);
    }
    for (size_t i = 0; i < count; i++)
        buf_free(&placed_at(table, i)->cell.text);
    g_ptr_array_unref(shown);
    g_array_unref(table->cells);
    g_array_unref(table->spans);
}
