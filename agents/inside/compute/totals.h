/* Sums of rows, with each currency apart. */
#ifndef AGENTS_COMPUTE_TOTALS_H
#define AGENTS_COMPUTE_TOTALS_H

#include "agents/inside/compute/sifting.h"

enum { CURRENCIES_MAX = 8 };

/* The rows in one currency. Sizes are above zero in the direction that is being added up. */
struct sums {
    const char *currency;
    int64_t forth, back; /* `back` is refunds */
    size_t count, back_count;
    const struct entry *smallest, *largest;
};

struct totals {
    struct sums of[CURRENCIES_MAX];
    size_t count;
    bool too_large;
};

struct totals totals_of(const struct tallying *tallying, struct entries entries);
/* "412.30 and €58.50", each divided into so many parts. */
const char *totals_text(const struct tallying *tallying, const struct totals *totals,
                        int64_t parts);
/* To the nearest hundredth, with halves away from zero. */
int64_t share_of(int64_t total, int64_t parts);
const char *figure_text(const struct tallying *tallying, int64_t value, const char *currency);

#endif
