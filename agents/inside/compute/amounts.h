/* Amounts as banks and people write them. They are whole millionths, so that sums are exact. */
#ifndef AGENTS_COMPUTE_AMOUNTS_H
#define AGENTS_COMPUTE_AMOUNTS_H

#include "base/arena.h"

enum { AMOUNT_ONE = 1000000 };

enum direction { EITHER_WAY, MONEY_OUT, MONEY_IN };

struct amount {
    int64_t value;
    /* 1.234 and 1,234 can be read in two ways. Then `doubt` is the mark, `value` takes it to part
     * thousands, and only the other cells can tell. */
    char doubt;
    char decimal_mark; /* '.' or ',' if this cell shows which it is; else 0 */
    int decimals;
    bool long_digits;      /* it looks like a reference: many digits in a row, or a leading zero */
    enum direction marked; /* by CR or DR */
    const char *currency;  /* as currency_named() gives it, or "" */
};

/* False if the text is anything but one amount. */
MUST_CHECK bool amount_parse(struct slice text, struct amount *amount);
/* The value, where the file's decimal mark is known to be `decimal_mark`. */
int64_t amount_value(const struct amount *amount, char decimal_mark);
/* False, with `sum` unchanged, if the sum would be past about 4,000,000,000,000. */
MUST_CHECK bool amount_add(int64_t *sum, int64_t value);
/* One spelling for each currency, such as "€" for "EUR" and "euros". NULL if it is none. */
const char *currency_named(struct slice text);
/* The currency in a heading such as "Betrag (EUR)", or "". */
NEVER_NULL const char *currency_within(struct slice heading);
/* "£1,234.50". It has at least `decimals` places, and more where the value has them. */
NEVER_NULL const char *amount_text(int64_t value, int decimals, const char *currency,
                                   struct arena *arena);

#endif
