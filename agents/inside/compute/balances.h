/* Which way amounts without signs went, as the running balance beside them shows. */
#ifndef AGENTS_COMPUTE_BALANCES_H
#define AGENTS_COMPUTE_BALANCES_H

#include "agents/inside/compute/table.h"

/* Gives a direction for each entry, for the caller to free. It is EITHER_WAY where the balance does
 * not tell, as for a first row with no balance before it. With `is_debt`, as on a credit card, a
 * plain balance is what is owed, so spending makes it rise. */
NEVER_NULL enum direction *balances_directions(const struct table *table, bool is_debt);

#endif
