/* The fingerprints by which the scan finds copied text. A row of them is for a stretch of passages
 * and the passage before it, so that what lies across two stretches is whole in the second. */
#ifndef AGENTS_INDEX_STRETCHES_H
#define AGENTS_INDEX_STRETCHES_H

#include "agents/inside/index/database.h"

enum { STRETCH_PASSAGES = 8 };

/* For a document whose passages have just been stored. */
void stretches_add(struct database *index, int64_t document, int64_t passage_count);

#endif
