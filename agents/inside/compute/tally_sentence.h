/* The sentence that starts a result: "Total paid to OAK VETS in 2025: 134.50". It restates the
 * question as it was understood, so that a person can see when it was misunderstood. */
#ifndef AGENTS_COMPUTE_TALLY_SENTENCE_H
#define AGENTS_COMPUTE_TALLY_SENTENCE_H

#include "agents/inside/compute/totals.h"

/* What follows "Total paid": to whom, of what size, and when. */
const char *tally_scope_text(const struct tallying *tallying);
/* Starts the report's sentence. At least one row has been counted. */
void tally_put_result(struct tallying *tallying, const struct totals *totals);

#endif
