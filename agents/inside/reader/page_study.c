#include "agents/inside/reader/page_study.h"

#include <math.h>

enum { FILLER_BYTES = 3 }; /* a dash or "n/a" stands in for a figure */

/* A column is of figures if this many of its cells are. */
static const double FIGURES_SHARE = 2.0 / 3;
/* Outside a grid, a shorter rule is an underline, as above a total. */
static const double RULE_SHARE = 0.7;
/* A table is a grid if a rule runs down through this many of its lines. */
static const double GRID_SHARE = 0.5;
/* Pitches that differ by less are the same. */
static const double PITCH_SLACK = 0.2;
/* The lines of one cell are closer than this. */
static const double CELL_PITCH = 1.6;
/* Rows are spaced if this many of the lines have more room above them than the closest. */
static const double SPACED_SHARE = 1.0 / 6;

bool study_is_filled(const struct study *study, size_t line, size_t column)
{
    return table_piece(study->table, line, column)->words > 0;
}

const char *study_text(const struct study *study, size_t line, size_t column)
{
    return buf_text(&table_piece(study->table, line, column)->text);
}

bool study_has_figure(const struct study *study, size_t line, size_t column)
{
    return study->of_figures[column] && text_is_figure(study_text(study, line, column));
}

bool study_has_value(const struct study *study, size_t line)
{
    for (size_t column = study->values_from; column < study->table->columns.count; column++)
        if (study_has_figure(study, line, column))
            return true;
    return false;
}

bool study_is_close(const struct study *study, size_t line)
{
    return lines_pitch(study->table->lines, line) <= study->close_pitch + PITCH_SLACK;
}

const struct piece *study_last_piece(const struct study *study, size_t from, size_t until,
                                     size_t column)
{
    for (size_t line = until; line > from; line--)
        if (study_is_filled(study, line - 1, column))
            return table_piece(study->table, line - 1, column);
    return NULL;
}

static bool is_of_figures(const struct table *table, size_t column)
{
    size_t figures = 0;
    size_t others = 0;
    for (size_t line = 0; line < table->lines.count; line++) {
        struct buf *text = &table_piece(table, line, column)->text;
        bool may_be_heading = figures == 0 && line < HEADING_LINES;
        if (text_is_figure(buf_text(text)))
            figures++;
        else if (text->len > FILLER_BYTES && !may_be_heading)
            others++;
    }
    return share(figures, figures + others) >= FIGURES_SHARE;
}

static void study_values(struct study *study)
{
    const struct table *table = study->table;
    for (size_t column = 0; column < table->columns.count; column++)
        study->of_figures[column] = is_of_figures(table, column);
    for (size_t column = 0; column + 1 < table->columns.count; column++) {
        if (!study->of_figures[column]) {
            study->values_from = column;
            break;
        }
    }
    for (size_t line = 0; line < table->lines.count; line++)
        if (study_has_value(study, line))
            study->any_values = true;
}

static void study_rules(struct study *study)
{
    const struct table *table = study->table;
    const struct line *lines = table->lines.items;
    size_t gridded = 0;
    study->ruled_pitch = INFINITY;
    for (size_t i = 1; i < table->lines.count; i++) {
        double needed = RULE_SHARE;
        if (rule_parts(table->sheet, &lines[i], study->span.left, study->span.right)) {
            gridded++;
            needed = GRID_RULE_SHARE;
        }
        if (rule_between(table->sheet, &lines[i - 1], &lines[i], study->span) <= needed)
            continue;
        study->ruled_above[i] = true;
        study->rule_count++;
        study->ruled_pitch = fmin(study->ruled_pitch, lines_pitch(table->lines, i));
    }
    study->in_grid = share(gridded, table->lines.count) >= GRID_SHARE;
}

static void study_spacing(struct study *study)
{
    struct lines lines = study->table->lines;
    study->close_pitch = INFINITY;
    for (size_t i = 1; i < lines.count; i++)
        if (!lines_interleave(lines, i))
            study->close_pitch = fmin(study->close_pitch, lines_pitch(lines, i));
    size_t wider = 0;
    for (size_t i = 1; i < lines.count; i++) {
        bool under_headings = i == 1 && study->ruled_above[i]; /* the room is the rule's */
        if (!study_is_close(study, i) && !under_headings)
            wider++;
    }
    study->rows_spaced =
        study->close_pitch < CELL_PITCH && share(wider, lines.count) >= SPACED_SHARE;
}

/* A line with no amount may be a row's first, with its date, or a row's last. */
static bool has_values_last(const struct study *study)
{
    size_t firsts = 0;
    size_t lasts = 0;
    for (size_t next = 1; next < study->table->lines.count; next++) {
        size_t line = next - 1;
        if (study_has_value(study, line))
            continue;
        if (study_has_figure(study, line, 0) && !study_is_filled(study, next, 0))
            firsts++;
        if (next >= HEADING_LINES && !study_is_filled(study, line, 0) &&
            study_has_figure(study, next, 0))
            lasts++;
    }
    return study->any_values && firsts > lasts;
}

struct study study_of(const struct table *table)
{
    const struct columns *columns = &table->columns;
    struct study study = { .table = table };
    study.span = box_union(columns->items[0], columns->items[columns->count - 1]);
    study.ruled_above = arena_alloc(table->sheet->arena, table->lines.count * sizeof(bool));
    study_values(&study);
    study_rules(&study);
    study_spacing(&study);
    study.values_last = has_values_last(&study);
    return study;
}
