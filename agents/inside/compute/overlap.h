/* Two exports of one account share rows, which must be counted once. Two accounts may also pay the
 * same amount on the same day, and both of those count. */
#ifndef AGENTS_COMPUTE_OVERLAP_H
#define AGENTS_COMPUTE_OVERLAP_H

#include "agents/inside/compute/ledger.h"

/* Sorts the entries by date, takes out the copies, and appends a line on what it found. */
void overlap_remove(const struct ledger *ledger, struct entries *entries, struct buf *caveats);

#endif
