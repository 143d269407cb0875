/* Finds a number in a detail, in any of the styles that English, German, French and Spanish use. */
#ifndef AIRLOCK_SPELLING_NUMBER_H
#define AIRLOCK_SPELLING_NUMBER_H

#include "base/buf.h"

struct number {
    double value;
    struct slice before, after; /* the rest of the text */
    /* In 3.000 or 1,759 the mark may part thousands or decimals. Then this is that mark, and
     * `value` takes it for a decimal one. Otherwise this is 0. */
    char doubtful_mark;
    int last_zeros; /* how many of the three digits after such a mark are zeros at the end */
};

/* The first number in digits; or else the only one in words, up to twelve. False if there is none,
 * or if it cannot be read whole. */
MUST_CHECK bool number_find(struct slice text, struct number *number);

/* Whether `text` has digits, or a number word that is more than an article. */
bool has_number(struct slice text);

#endif
