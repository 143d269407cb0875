/* What the files behind a result cover, so that a part is not taken for the whole. */
#ifndef AGENTS_COMPUTE_COVERAGE_H
#define AGENTS_COMPUTE_COVERAGE_H

#include "agents/inside/compute/ledger.h"

/* The days from the first row to the last, in the tables behind the result and in those that are
 * laid out like them. `first` is NO_DAY if they have no dates. */
struct period coverage_of(const struct ledger *ledger, struct periods periods);
/* Appends lines on those days, on months that are missing, and on how the tables were read. */
void coverage_describe(const struct ledger *ledger, struct periods periods, struct buf *caveats,
                       struct arena *arena);

#endif
