/* Answers a query about the rows of tables. */
#ifndef AGENTS_COMPUTE_ROWS_H
#define AGENTS_COMPUTE_ROWS_H

#include "agents/inside/compute/choose.h"
#include "agents/inside/compute/ledger.h"

/* `ledger` has its tables, and has not been read. Gives nothing if no rows are meant. */
struct computed rows_answer(const struct asking *asking, struct query query, struct ledger *ledger);

#endif
