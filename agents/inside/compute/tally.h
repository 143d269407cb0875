/* The result of a query over a ledger's chosen rows, in words. */
#ifndef AGENTS_COMPUTE_TALLY_H
#define AGENTS_COMPUTE_TALLY_H

#include "agents/inside/compute/compute.h"
#include "agents/inside/compute/ledger.h"

/* Adds one source, for all of the query's periods together. */
void tally(struct ledger *ledger, const struct query *query, struct computed *computed,
           struct arena *arena);

#endif
