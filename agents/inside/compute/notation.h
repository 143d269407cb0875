/* How one table writes its dates and amounts. One cell often cannot tell, so all of them are asked.
 */
#ifndef AGENTS_COMPUTE_NOTATION_H
#define AGENTS_COMPUTE_NOTATION_H

#include "agents/inside/compute/amounts.h"
#include "agents/inside/compute/dates.h"
#include "agents/inside/compute/grid.h"

struct notation {
    enum date_order order;
    bool order_guessed;
    bool orders_mixed; /* so a date that could be either is not read */
    char decimal_mark; /* 0 if no cell shows it */
    bool mark_guessed;
    bool marks_mixed; /* likewise */
};

/* The columns are those of the dates and of the amounts. Any may be below 0, for none. */
struct notation notation_of(const struct grid *grid, int date, int amount, int other_amount);
/* NO_DAY if it cannot be read. */
int notation_day(const struct notation *notation, struct slice cell);
MUST_CHECK bool notation_amount(const struct notation *notation, struct slice cell,
                                struct amount *amount);
/* Appends a line for each thing that was guessed. */
void notation_doubts(const struct notation *notation, const char *table_name, struct buf *out);

#endif
