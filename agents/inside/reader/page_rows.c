/* Which lines of a table make one row. Rules decide where there are some, and then the spacing and
 * the words. Two lines, one below the other, that both have a value are never one row, so a wrong
 * guess can move some words to the next row, but cannot join two amounts. */
#include <string.h>

#include "agents/inside/reader/page_study.h"

enum {
    TYPED_RULE_MIN = 3,       /* dashes in a row */
    RULES_MIN = 2,            /* one rule only sets off the headings */
    ROW_DATES_MAX = 2,        /* when it was booked, and when it cleared */
    CELL_LINES_MAX = 6,       /* more lines between two rules are several rows... */
    GRID_CELL_LINES_MAX = 30, /* ...unless the rules make a grid */
};

/* Lines that are further apart are never of one row. */
static const double ROW_PITCH_MAX = 2.1;
/* The lines of a heading are closer than this. */
static const double HEADING_PITCH = 1.5;
/* A pitch has room for a rule if it is at least this, and nearly that of the rules that are seen.
 */
static const double RULE_PITCH_MIN = 1.35;
static const double RULE_PITCH_SHARE = 0.93;

/* In any of the lines from `from` to before `until`. */
static bool any_has_value(const struct study *study, size_t from, size_t until)
{
    for (size_t line = from; line < until; line++)
        if (study_has_value(study, line))
            return true;
    return false;
}

/* Whether the line lies between two rules, with one row's worth of lines. */
static bool is_in_ruled_row(const struct study *study, size_t line)
{
    if (study->rule_count < RULES_MIN)
        return false;
    size_t from = line;
    size_t until = line + 1;
    while (from > 0 && !study->ruled_above[from])
        from--;
    while (until < study->table->lines.count && !study->ruled_above[until])
        until++;
    size_t values = 0;
    size_t dates = 0;
    for (size_t i = from; i < until; i++) {
        if (study_has_value(study, i))
            values++;
        if (study_has_figure(study, i, 0))
            dates++;
    }
    if (values > 1 || dates > ROW_DATES_MAX)
        return false;
    size_t lines_max = study->in_grid ? GRID_CELL_LINES_MAX : CELL_LINES_MAX;
    return until - from <= lines_max;
}

/* How a line stands to the row that began above it, at line `start`. */
struct fit {
    size_t start, line;
    bool starts_empty; /* it has nothing in the first column */
    bool close;        /* the table's rows are spaced, and this line is not */
    bool all_below;    /* each of its pieces has a piece above it */
    bool overflowed;   /* and would not have fitted after that piece */
    bool runs_on;      /* one starts with a small letter, in a cell that does not */
    bool fewer;        /* the row has a column that the line has not */
    bool any_spans;
};

static bool would_fit_after(const struct piece *above, const struct piece *piece, struct box column)
{
    double room = box_width(column) - box_width(above->box);
    double space = box_height(piece->box);
    return room >= piece->first_word + space;
}

static bool runs_on(const struct study *study, const struct fit *fit, const struct piece *above,
                    size_t column)
{
    if (above->words < 2 || above->text.ptr[0] == '[')
        return false; /* a single word is no sentence, nor is the label of a tick box */
    if (text_starts_small(study_text(study, fit->start, column)))
        return false;
    return text_starts_small(study_text(study, fit->line, column));
}

static struct fit fit_of(const struct study *study, size_t start, size_t line)
{
    const struct table *table = study->table;
    struct fit fit = { .start = start, .line = line, .all_below = true };
    fit.starts_empty = !study_is_filled(study, line, 0);
    fit.close = study->rows_spaced && study_is_close(study, line);
    bool any_long = false;
    bool any_room = false;
    for (size_t column = 0; column < table->columns.count; column++) {
        const struct piece *above = study_last_piece(study, start, line, column);
        const struct piece *piece = table_piece(table, line, column);
        if (piece->spans || (above != NULL && above->spans))
            fit.any_spans = true;
        if (above == NULL && piece->words > 0)
            fit.all_below = false;
        if (above != NULL && piece->words == 0)
            fit.fewer = true;
        if (above == NULL || piece->words == 0)
            continue;
        if (would_fit_after(above, piece, table->columns.items[column]))
            any_room = true;
        if (above->words > 1)
            any_long = true;
        if (runs_on(study, &fit, above, column))
            fit.runs_on = true;
    }
    fit.overflowed = any_long && !any_room;
    return fit;
}

/* The line has a value, and the row above it has none yet. */
static bool value_goes_on(const struct study *study, const struct fit *fit)
{
    if (fit->start == 0) {
        bool heads_each_piece = !fit->fewer && fit->all_below;
        bool is_like_headings =
            study->table->lines.items[0].count >= WIDE_COLUMNS && !study_has_figure(study, 0, 0);
        if (heads_each_piece || is_like_headings)
            return false;
    }
    if (fit->starts_empty && study->values_last)
        return true;
    if (fit->runs_on)
        return true;
    if (!fit->close)
        return false;
    bool shares_first =
        !fit->starts_empty && study_last_piece(study, fit->start, fit->line, 0) != NULL;
    return !shares_first || fit->overflowed;
}

/* The line has no value, and nor has any line above it. */
static bool heading_goes_on(const struct study *study, const struct fit *fit)
{
    struct lines lines = study->table->lines;
    bool is_label = !fit->starts_empty && lines.items[fit->line].count == 1;
    if (is_label || fit->any_spans)
        return false;
    return lines_pitch(lines, fit->line) < HEADING_PITCH;
}

/* With no values to show where the headings end, a rule below them may, or the spacing. */
static bool is_set_off_as_heading(const struct study *study, const struct fit *fit)
{
    if (fit->start > 0 || fit->line >= HEADING_LINES)
        return false;
    for (size_t i = fit->line + 1; i <= HEADING_LINES && i < study->table->lines.count; i++)
        if (study->ruled_above[i])
            return true;
    /* Rows each have a label in the first column. The lines of a heading share one. */
    bool share_a_label = fit->starts_empty || !study_is_filled(study, 0, 0);
    return fit->close && share_a_label;
}

/* The line has no value. */
static bool words_go_on(const struct study *study, const struct fit *fit)
{
    bool row_has_value = any_has_value(study, fit->start, fit->line);
    bool above_values = fit->start == 0 && study->any_values && !row_has_value;
    if (above_values && !study_has_figure(study, fit->line, 0))
        return heading_goes_on(study, fit);
    if (!study->any_values && is_set_off_as_heading(study, fit) && heading_goes_on(study, fit))
        return true;
    if (study->values_last)
        return fit->starts_empty && !row_has_value;
    if (!fit->all_below)
        return false;
    if (study->rows_spaced && !fit->close)
        return false;
    bool hangs = fit->starts_empty && fit->fewer;
    if (hangs && study->any_values)
        return true;
    if (fit->runs_on)
        return fit->overflowed || fit->fewer;
    /* A label and several cells, none of which runs on, are a row however close they are set. */
    if (!fit->starts_empty && study->table->lines.items[fit->line].count >= WIDE_COLUMNS)
        return false;
    return fit->close && (fit->overflowed || hangs);
}

static bool repeats_a_figure(const struct study *study, size_t start, size_t line)
{
    for (size_t column = 0; column < study->table->columns.count; column++)
        for (size_t above = start; above < line; above++)
            if (study_has_figure(study, above, column) && study_has_figure(study, line, column))
                return true;
    return false;
}

/* A faint rule may be lost in a scan. The room that was left for it is still there. */
static bool has_room_for_a_rule(const struct study *study, size_t line)
{
    double pitch = lines_pitch(study->table->lines, line);
    if (pitch < RULE_PITCH_MIN || pitch < RULE_PITCH_SHARE * study->ruled_pitch)
        return false;
    const struct line *lines = study->table->lines.items;
    if (!lines[line].phrases[0].words[0].scanned)
        return false;
    if (lines[line - 1].count == 1 || lines[line].count == 1)
        return false;
    return study_is_filled(study, line - 1, 0) && study_is_filled(study, line, 0);
}

/* A report in Courier draws its rules with dashes. */
static bool is_typed_rule(const struct line *line)
{
    for (size_t i = 0; i < line->count; i++) {
        const char *text = line->phrases[i].words[0].text;
        if (strspn(text, "-=") < TYPED_RULE_MIN)
            return false;
    }
    return true;
}

/* Whether `line` belongs to the row that began at `start`. */
static bool goes_on(const struct study *study, size_t start, size_t line)
{
    struct lines lines = study->table->lines;
    if (study->ruled_above[line] || has_room_for_a_rule(study, line))
        return false;
    if (is_typed_rule(&lines.items[line - 1]) || is_typed_rule(&lines.items[line]))
        return false;
    if (is_in_ruled_row(study, line))
        return true;
    if (repeats_a_figure(study, start, line))
        return false;
    if (lines_interleave(lines, line))
        return true;
    bool has_value = study_has_value(study, line);
    bool leans_on_next = line + 1 < lines.count && lines_interleave(lines, line + 1);
    if (any_has_value(study, start, line) && (has_value || leans_on_next))
        return false;
    if (lines_pitch(lines, line) > ROW_PITCH_MAX)
        return false;
    struct fit fit = fit_of(study, start, line);
    return has_value ? value_goes_on(study, &fit) : words_go_on(study, &fit);
}

struct rows study_rows(const struct study *study)
{
    const struct table *table = study->table;
    struct rows rows = { 0 };
    rows.starts = arena_alloc(table->sheet->arena, (table->lines.count + 1) * sizeof *rows.starts);
    /* Centred rows leave only the headings to be judged line by line. */
    struct rows centred = study_centred_rows(study);
    size_t until = centred.count > 0 ? centred.starts[0] : table->lines.count;
    for (size_t line = 1; line <= until; line++) {
        if (line < until && goes_on(study, rows.starts[rows.count], line))
            continue;
        rows.count++;
        rows.starts[rows.count] = line;
    }
    for (size_t row = 0; row < centred.count; row++) {
        rows.count++;
        rows.starts[rows.count] = centred.starts[row + 1];
    }
    return rows;
}
