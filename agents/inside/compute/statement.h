/* The payments in a statement on paper: a PDF or a scan, whose rows stand among its prose. */
#ifndef AGENTS_COMPUTE_STATEMENT_H
#define AGENTS_COMPUTE_STATEMENT_H

#include "agents/inside/compute/grid.h"

/* Gives its tables as a CSV export would have them, with a full date in each row. Gives none for
 * other papers: a bill's lines would count again what the bank's statement already has.
 * Sets `left_out` if it lists payments under headings that were not understood. */
struct grids statement_grids(const char *path, const char *text, bool *left_out,
                             struct arena *arena);

/* Whether a title or a file's name has a word for a statement. */
bool statement_is_named(struct slice text, struct arena *arena);

#endif
