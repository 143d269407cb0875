/* Whether an address stands in the household's files. A document writes only those normally. */
#ifndef AGENTS_INDEX_HOLDING_H
#define AGENTS_INDEX_HOLDING_H

#include "base/buf.h"

/* For each line of `wanted`, appends the runs of text between spaces that hold it, one to a line.
 * False if the index could not be read. */
MUST_CHECK bool holding_find(struct slice wanted, struct buf *runs);

#endif
