/* Answers for qsort(), named after what comes first. */
#ifndef AGENTS_INDEX_ORDER_H
#define AGENTS_INDEX_ORDER_H

#include <stdint.h>

static inline int lower_first(int64_t a, int64_t b)
{
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}

static inline int higher_first(int64_t a, int64_t b)
{
    return lower_first(b, a);
}

static inline int better_first(double score_a, double score_b)
{
    if (score_a == score_b)
        return 0;
    return score_a > score_b ? -1 : 1;
}

#endif
