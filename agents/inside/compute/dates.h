/* A date as a cell has it. */
#ifndef AGENTS_COMPUTE_DATES_H
#define AGENTS_COMPUTE_DATES_H

#include "agents/inside/compute/days.h"

/* 03/04/2025 is two dates, and one cell cannot tell which. Where there is only one way to write the
 * date so, all three are the same. A reading that gives no real date is NO_DAY. */
enum date_order { DAY_FIRST, MONTH_FIRST, YEAR_FIRST, DATE_ORDERS };

struct written_date {
    int days[DATE_ORDERS];
    bool dotted; /* those who write 03.04.2025 put the day first */
};

/* False if the text is no date in any order. A time may follow. A month alone is its first day. */
MUST_CHECK bool date_parse(struct slice text, struct written_date *date);

#endif
