/* Writes a table's rows, cell by cell. */
#include <math.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/page_study.h"

/* A cell is open to the one above if a rule covers less of it than this. */
static const double OPEN_SHARE = 0.2;

static bool cell_is_filled(const struct study *study, struct rows rows, size_t row, size_t column)
{
    return study_last_piece(study, rows.starts[row], rows.starts[row + 1], column) != NULL;
}

static double rule_above_cell(const struct study *study, struct rows rows, size_t row,
                              struct box span)
{
    const struct line *lines = study->table->lines.items;
    return rule_between(study->table->sheet, &lines[rows.starts[row - 1]],
                        &lines[rows.starts[row + 1] - 1], span);
}

/* Whether the grid's rule above this row leaves out this column. */
static bool is_merged_upwards(const struct study *study, struct rows rows, size_t row,
                              size_t column)
{
    if (!study->in_grid || rule_above_cell(study, rows, row, study->span) < GRID_RULE_SHARE)
        return false;
    const struct table *table = study->table;
    struct box cell = table->columns.items[column];
    for (size_t i = row - 1; i <= row; i++) {
        const struct line *line = &table->lines.items[rows.starts[i]];
        if (!rule_parts(table->sheet, line, cell.right, INFINITY))
            return false; /* it lies outside the grid */
    }
    return rule_above_cell(study, rows, row, cell) < OPEN_SHARE;
}

/* The row that has the words of this cell. A cell that spans rows has them in only one, often the
 * middle one, and they are repeated in the others. A figure is not, as it would be counted twice.
 */
static size_t row_with_words(const struct study *study, struct rows rows, size_t row, size_t column)
{
    bool is_value = study->of_figures[column] && column >= study->values_from;
    if (is_value || cell_is_filled(study, rows, row, column))
        return row;
    size_t from = row;
    while (from > 0 && is_merged_upwards(study, rows, from, column))
        from--;
    size_t until = row + 1;
    while (until < rows.count && is_merged_upwards(study, rows, until, column))
        until++;
    size_t found = row;
    for (size_t other = from; other < until; other++) {
        if (!cell_is_filled(study, rows, other, column))
            continue;
        if (found != row)
            return row;
        found = other;
    }
    return found;
}

static void write_row(const struct study *study, struct rows rows, size_t number)
{
    const struct sheet *sheet = study->table->sheet;
    struct row row = { .out = sheet->out, .for_draft = sheet->writer->for_draft };
    for (size_t column = 0; column < study->table->columns.count; column++) {
        size_t source = row_with_words(study, rows, number, column);
        struct buf cell = { 0 };
        for (size_t line = rows.starts[source]; line < rows.starts[source + 1]; line++)
            buf_printf(&cell, "%s ", study_text(study, line, column));
        row_add(&row, buf_slice(&cell));
        buf_free(&cell);
    }
    row_end(&row);
}

void table_write_rows(const struct table *table)
{
    struct study study = study_of(table);
    struct rows rows = study_rows(&study);
    for (size_t row = 0; row < rows.count; row++)
        write_row(&study, rows, row);
    if (study.any_values && table->columns.count >= WIDE_COLUMNS)
        table->sheet->writer->any_figures = true;
}
