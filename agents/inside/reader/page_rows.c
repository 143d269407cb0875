/* Which lines of a table make one row. Rules decide where there are some, and then the spacing and
 * the words. Two lines, one below the other, that both have a value are never one row, so a wrong
 * guess can move some words to the next row, but cannot join two amounts. */
#include <math.h>
#include <stdlib.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/page_table.h"

enum { CELL_LINES_MAX = 6, GRID_CELL_LINES_MAX = 30 };

struct study {
    const struct table *table;
    struct box span;
    bool of_figures[PAGE_COLUMNS_MAX];
    size_t values_from; /* figures left of the first column of words are dates or numberings */
    bool any_values;
    bool *ruled_above; /* for each line */
    size_t rule_count;
    bool in_grid;
    double close;     /* the smallest pitch */
    double ruled;     /* the smallest pitch with a rule in it */
    bool rows_spaced; /* rows are further apart than the lines of a cell */
    bool values_last; /* a row's amount is on its last line */
};

static bool is_filled(const struct study *study, size_t line, size_t column)
{
    return table_piece(study->table, line, column)->words > 0;
}

static const char *text_at(const struct study *study, size_t line, size_t column)
{
    return buf_text(&table_piece(study->table, line, column)->text);
}

static bool has_figure(const struct study *study, size_t line, size_t column)
{
    return study->of_figures[column] && text_is_figure(text_at(study, line, column));
}

/* In any of the lines from `from` to before `until`. */
static bool has_value(const struct study *study, size_t from, size_t until)
{
    for (size_t line = from; line < until; line++)
        for (size_t column = study->values_from; column < study->table->columns.count; column++)
            if (has_figure(study, line, column))
                return true;
    return false;
}

/* The last piece in this column, from `from` to before `until`; or NULL. */
static const struct piece *last_piece(const struct study *study, size_t from, size_t until,
                                      size_t column)
{
    for (size_t line = until; line > from; line--)
        if (is_filled(study, line - 1, column))
            return table_piece(study->table, line - 1, column);
    return NULL;
}

static void study_columns(struct study *study)
{
    const struct table *table = study->table;
    bool any_words = false;
    for (size_t column = 0; column < table->columns.count; column++) {
        size_t filled = 0;
        size_t figures = 0;
        for (size_t line = 0; line < table->lines.count; line++) {
            bool figure = text_is_figure(text_at(study, line, column));
            bool may_be_heading = figures == 0 && line < 3;
            bool is_dash = table_piece(table, line, column)->text.len <= 3; /* or "n/a" */
            if (figure)
                figures++;
            if (figure || (!is_dash && !may_be_heading))
                filled++;
        }
        study->of_figures[column] = figures > 0 && figures * 3 >= filled * 2;
        if (!study->of_figures[column] && !any_words && column + 1 < table->columns.count) {
            study->values_from = column;
            any_words = true;
        }
    }
    study->any_values = has_value(study, 0, table->lines.count);
}

static void study_lines(struct study *study)
{
    const struct table *table = study->table;
    const struct line *lines = table->lines.items;
    size_t open_rows = 0;
    size_t tails = 0;
    size_t gridded = 0;
    study->close = INFINITY;
    study->ruled = INFINITY;
    for (size_t i = 1; i < table->lines.count; i++) {
        double ruled = rule_between(table->sheet, &lines[i - 1], &lines[i], study->span);
        bool parted = rule_parts(table->sheet, &lines[i], study->span.left, study->span.right);
        gridded += parted;
        study->ruled_above[i] = ruled > (parted ? 0.25 : 0.7);
        study->rule_count += study->ruled_above[i];
        if (study->ruled_above[i])
            study->ruled = fmin(study->ruled, lines_pitch(table->lines, i));
        if (lines_pitch(table->lines, i) >= 0.8)
            study->close = fmin(study->close, lines_pitch(table->lines, i));
        if (has_value(study, i - 1, i))
            continue;
        /* A line with no amount may be a row's first, with its date, or a row's last. */
        if (has_figure(study, i - 1, 0) && !is_filled(study, i, 0))
            open_rows++;
        if (i > 2 && !is_filled(study, i - 1, 0) && has_figure(study, i, 0))
            tails++;
    }
    study->in_grid = gridded * 2 >= table->lines.count;
    study->values_last = study->any_values && open_rows > tails;
    size_t wider = 0;
    for (size_t i = 1; i < table->lines.count; i++)
        wider += lines_pitch(table->lines, i) > study->close + 0.2;
    study->rows_spaced = study->close < 1.6 && wider * 6 >= table->lines.count;
}

/* Whether the line lies between two rules, with one row's worth of lines. */
static bool is_in_ruled_row(const struct study *study, size_t line)
{
    size_t from = line;
    size_t until = line + 1;
    while (from > 0 && !study->ruled_above[from])
        from--;
    while (until < study->table->lines.count && !study->ruled_above[until])
        until++;
    size_t values = 0;
    size_t dates = 0;
    for (size_t i = from; i < until; i++) {
        values += has_value(study, i, i + 1);
        dates += has_figure(study, i, 0);
    }
    if (study->rule_count < 2 || values > 1 || dates > 2)
        return false;
    return until - from <= (study->in_grid ? GRID_CELL_LINES_MAX : CELL_LINES_MAX);
}

/* How a line's pieces stand to those above them in the row. */
struct fit {
    bool all_below;  /* each has a piece above it */
    bool overflowed; /* and would not have fitted after that piece */
    bool runs_on;    /* one starts with a small letter, in a cell that does not */
    bool fewer;      /* the row has a column that the line has not */
    bool any_spans;
};

static struct fit fit_of(const struct study *study, size_t start, size_t line)
{
    struct fit fit = { .all_below = true, .overflowed = true };
    bool any_long = false;
    for (size_t column = 0; column < study->table->columns.count; column++) {
        const struct piece *above = last_piece(study, start, line, column);
        const struct piece *piece = table_piece(study->table, line, column);
        fit.any_spans |= piece->spans || (above != NULL && above->spans);
        fit.fewer |= above != NULL && piece->words == 0;
        fit.all_below &= above != NULL || piece->words == 0;
        if (above == NULL || piece->words == 0)
            continue;
        double room = box_width(study->table->columns.items[column]) - box_width(above->box);
        fit.overflowed &= room < piece->first_word + box_height(piece->box);
        any_long |= above->words > 1;
        if (text_starts_small(buf_text(&piece->text)) && above->words > 1 &&
            above->text.ptr[0] != '[')
            fit.runs_on |= !text_starts_small(text_at(study, start, column));
    }
    fit.overflowed &= any_long;
    return fit;
}

/* A cell that is centred on its row's height lies half a line off. */
static bool overlaps_above(const struct study *study, size_t line)
{
    return line < study->table->lines.count && lines_pitch(study->table->lines, line) < 0.8;
}

static bool repeats_a_figure(const struct study *study, size_t start, size_t line)
{
    for (size_t column = 0; column < study->table->columns.count; column++)
        for (size_t above = start; above < line; above++)
            if (has_figure(study, above, column) && has_figure(study, line, column))
                return true;
    return false;
}

static bool goes_on_by_its_words(const struct study *study, size_t start, size_t line)
{
    double pitch = lines_pitch(study->table->lines, line);
    struct fit fit = fit_of(study, start, line);
    bool close = study->rows_spaced && pitch <= study->close + 0.2;
    bool starts_empty = !is_filled(study, line, 0);
    bool row_has_value = has_value(study, start, line);
    if (pitch > 2.1)
        return false;
    if (has_value(study, line, line + 1)) {
        if (start == 0 && !fit.fewer && fit.all_below)
            return false; /* the headings are above */
        if (start == 0 && study->table->lines.items[0].count > 2 && !has_figure(study, 0, 0))
            return false;
        if (starts_empty && study->values_last)
            return true;
        bool shares_first = !starts_empty && last_piece(study, start, line, 0) != NULL;
        return fit.runs_on || (close && (!shares_first || fit.overflowed));
    }
    if (start == 0 && study->any_values && !row_has_value && !has_figure(study, line, 0)) {
        bool is_label = !starts_empty && study->table->lines.items[line].count == 1;
        return pitch < 1.5 && !fit.any_spans && !is_label; /* headings of two lines */
    }
    if (study->values_last)
        return starts_empty && !row_has_value;
    if (!fit.all_below || (study->rows_spaced && !close))
        return false;
    if (starts_empty && fit.fewer && study->any_values)
        return true;
    if (fit.runs_on)
        return fit.overflowed || fit.fewer;
    return close && (fit.overflowed || (starts_empty && fit.fewer));
}

/* A faint rule may be lost in a scan. The room that was left for it is still there. */
static bool has_room_for_a_rule(const struct study *study, size_t line)
{
    double pitch = lines_pitch(study->table->lines, line);
    if (pitch < 1.35 || pitch < 0.93 * study->ruled)
        return false;
    const struct line *lines = study->table->lines.items;
    if (!lines[line].phrases[0].words[0].scanned)
        return false;
    if (lines[line - 1].count == 1 || lines[line].count == 1)
        return false;
    return is_filled(study, line - 1, 0) && is_filled(study, line, 0);
}

/* Whether `line` belongs to the row that began at `start`. */
static bool goes_on(const struct study *study, size_t start, size_t line)
{
    if (study->ruled_above[line] || has_room_for_a_rule(study, line))
        return false;
    if (is_in_ruled_row(study, line))
        return true;
    if (repeats_a_figure(study, start, line))
        return false;
    bool row_has_value = has_value(study, start, line);
    if (overlaps_above(study, line))
        return true;
    if (row_has_value && (has_value(study, line, line + 1) || overlaps_above(study, line + 1)))
        return false;
    return goes_on_by_its_words(study, start, line);
}

/* Row `n` is the lines from `starts[n]` to before `starts[n + 1]`. */
struct rows {
    size_t *starts;
    size_t count;
};

static bool cell_is_filled(const struct study *study, struct rows rows, size_t row, size_t column)
{
    return last_piece(study, rows.starts[row], rows.starts[row + 1], column) != NULL;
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
    if (!study->in_grid || rule_above_cell(study, rows, row, study->span) < 0.25)
        return false;
    const struct table *table = study->table;
    struct box cell = table->columns.items[column];
    for (size_t i = row - 1; i <= row; i++) {
        const struct line *line = &table->lines.items[rows.starts[i]];
        if (!rule_parts(table->sheet, line, cell.right, INFINITY))
            return false; /* it lies outside the grid */
    }
    return rule_above_cell(study, rows, row, cell) < 0.2;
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
            buf_printf(&cell, "%s ", text_at(study, line, column));
        row_add(&row, buf_slice(&cell));
        buf_free(&cell);
    }
    row_end(&row);
}

void table_write_rows(const struct table *table)
{
    struct study study = { .table = table };
    study.span = box_union(table->columns.items[0], table->columns.items[table->columns.count - 1]);
    study.ruled_above = xcalloc(table->lines.count, sizeof *study.ruled_above);
    study_columns(&study);
    study_lines(&study);
    struct rows rows = { .starts = xcalloc(table->lines.count + 1, sizeof *rows.starts) };
    for (size_t line = 1; line <= table->lines.count; line++) {
        if (line < table->lines.count && goes_on(&study, rows.starts[rows.count], line))
            continue;
        rows.count++;
        rows.starts[rows.count] = line;
    }
    for (size_t row = 0; row < rows.count; row++)
        write_row(&study, rows, row);
    free(rows.starts);
    if (study.any_values && table->columns.count >= 3)
        table->sheet->writer->any_figures = true;
    free(study.ruled_above);
}
