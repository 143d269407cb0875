/* What is known of a table as a whole, before its lines are made into rows. */
#ifndef AGENTS_READER_PAGE_STUDY_H
#define AGENTS_READER_PAGE_STUDY_H

#include "agents/inside/reader/page_table.h"

/* A "value" is a figure that belongs to one row, such as an amount or a dose. */
struct study {
    const struct table *table;
    struct box span; /* from the first column to the last */
    bool of_figures[PAGE_COLUMNS_MAX];
    size_t values_from; /* figures left of the first column of words are dates or numberings */
    bool any_values;
    bool *ruled_above; /* for each line */
    size_t rule_count;
    bool in_grid;       /* rules run down it too */
    double close_pitch; /* the smallest between whole lines */
    double ruled_pitch; /* the smallest with a rule in it */
    bool rows_spaced;   /* rows are further apart than the lines of a cell */
    bool values_last;   /* a row's amount is on its last line */
};

/* Row `n` is the lines from `starts[n]` to before `starts[n + 1]`. */
struct rows {
    size_t *starts;
    size_t count;
};

/* Where a grid has merged cells, a rule between two rows may cover only this much of them. */
static const double GRID_RULE_SHARE = 0.25;

/* All memory here is from the sheet's arena. */
struct study study_of(const struct table *table);
struct rows study_rows(const struct study *study);
/* Where wrapped cells are centred on their row's height, gives the rows. Else it gives none. */
struct rows study_centred_rows(const struct study *study);

bool study_is_filled(const struct study *study, size_t line, size_t column);
const char *study_text(const struct study *study, size_t line, size_t column);
/* A figure, in a column of figures. */
bool study_has_figure(const struct study *study, size_t line, size_t column);
bool study_has_value(const struct study *study, size_t line);
/* Whether the line is as near to the one above as any are in this table. */
bool study_is_close(const struct study *study, size_t line);
/* The last piece in this column, from line `from` to before `until`; or NULL. */
const struct piece *study_last_piece(const struct study *study, size_t from, size_t until,
                                     size_t column);

#endif
