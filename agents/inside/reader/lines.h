/* Writing plain text in one form, whatever format it came from. */
#ifndef AGENTS_READER_LINES_H
#define AGENTS_READER_LINES_H

#include "base/buf.h"

/* Whether `word` is one of the space-separated `words`, in any case. */
bool word_in(struct slice word, const char *words);
bool starts_in_any_case(struct slice text, const char *prefix);
/* Counts the control bytes that ordinary text does not have. */
size_t lines_controls(struct slice bytes);

/* Appends `text` with LF for each kind of line end, no space at the end of a line, no blank line
 * at either end, and one final LF. Appends nothing if there is only white space. */
void lines_tidy(struct buf *out, struct slice text);
/* Appends `text` with one space for each run of white space, and none at the start of a line. */
void lines_flow(struct buf *out, struct slice text);
/* Ends the line. With a `count` of 2, leaves a blank one too. Adds only what is missing. */
void lines_break(struct buf *out, size_t count);
/* These write nothing for blank text. `heading` is a level or 0; `number` is 0 for a bullet. */
void lines_paragraph(struct buf *out, long heading, struct slice text);
void lines_item(struct buf *out, long number, struct slice text);
void lines_note(struct buf *out, const char *label, struct slice text);

/* What goes before a superscript: "^", or 10 to the 9th would read as 109; nothing for "4th". */
const char *lines_raised(struct slice text);

/* A table's row is one line, with " | " between cells. Empty cells at its end are left out, and so
 * is an empty row. Starts as { out, for_draft }. */
struct row {
    struct buf *out;
    bool for_draft; /* a list item, with empty cells named: the normalizer joins lines and bars */
    size_t cells, written;
};
void row_add(struct row *row, struct slice cell);
void row_end(struct row *row);

#endif
