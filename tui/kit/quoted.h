/* Other people's and agents' text, as the commands print it: behind a gutter, so that it cannot
 * pass for the program's.
 *
 * A terminal would start the rest of a long line at its left edge, where there is no gutter. So on
 * a terminal we break the lines ourselves. Anywhere else they stay whole. */
#ifndef TUI_KIT_QUOTED_H
#define TUI_KIT_QUOTED_H

#include <stdio.h>

#include "tui/kit/command.h"
#include "tui/kit/text.h"

/* Each line behind a bar, and the first with a label. */
void print_quoted(const struct invocation *call, const char *label, const char *untrusted_text);
/* As say() and remark(), for one line without its line feed. */
void say_quoted(const struct invocation *call, struct margin margin, const char *untrusted_line);
void remark_quoted(const struct invocation *call, struct margin margin, const char *untrusted_line);
/* The same, even under --json. */
void write_quoted(FILE *stream, struct margin margin, const char *untrusted_line);

/* For a text that comes in pieces. Starts as { stream, margin }. */
struct quotation {
    FILE *stream;
    struct margin margin;
    bool bare_in_pipe; /* the margin is for terminals only */

    int width; /* of the terminal; 0 if the stream is none */
    bool mid_line;
    int column;
    int text_column; /* where this row's margin ended */
    int spaces;      /* read, and not yet printed */
    struct buf word; /* likewise */
    bool may_be_link;
};
void quotation_add(struct quotation *quotation, struct slice untrusted_text);
/* Prints what is left, and ends the line if one has begun. More may be added afterwards. */
void quotation_end_line(struct quotation *quotation);

#endif
