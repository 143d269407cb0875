/* Finds pictures made of text, which a phone could scan as a code.
 *
 * A code holds data, so its dots fall irregularly, row after row. A table, a chart or a calendar is
 * regular. So each row gets a count of surprises, and a run of rows that keeps surprising is a
 * picture. This is a rule of thumb: a code whose dots are random letters gets past it. */
#ifndef TUI_KIT_PICTURE_H
#define TUI_KIT_PICTURE_H

#include "tui/kit/picture_row.h"

/* What stands in a picture's place. */
extern const char picture_remark[];

/* The rows that may be one picture. */
struct picture_run {
    bool open, is_picture;
    int score;
    int plain_rows; /* since the last one that looked drawn */
};

/* Copies a text that comes in pieces, with a remark for each picture. Where the text was cut makes
 * no difference. Starts as { 0 }. */
struct picture_filter {
    struct picture_row row;
    struct picture_run run;
    struct buf held;
    size_t drawn_bytes; /* of `held`, up to the end of its last row that looked drawn */
};

/* Appends to `out` what is known by now to be no picture. That always ends with a whole word. */
void picture_filter_add(struct picture_filter *filter, struct slice text, struct buf *out);
/* Appends the rest, and leaves the filter as new. */
void picture_filter_end(struct picture_filter *filter, struct buf *out);

/* Sets in_picture[i] for each of the rows that belongs to one. */
void picture_find(const char *const *rows, size_t count, bool *in_picture);
/* For a name or a note. Others may be shown above and below it, so one row is enough. */
bool picture_could_hold(struct slice line);

#endif
