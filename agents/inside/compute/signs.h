/* Whether a table writes spending above zero, below it, or without a sign. */
#ifndef AGENTS_COMPUTE_SIGNS_H
#define AGENTS_COMPUTE_SIGNS_H

#include "agents/inside/compute/table.h"

/* Turns the values so that money out is above zero, and sets `directed`. `marks` has, for each
 * entry, what CR, DR or a column says of it. */
void signs_settle(struct table *table, const enum direction *marks, struct buf *caveats);

#endif
