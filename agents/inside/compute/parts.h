/* The counted rows, parted by file, by month or by payee. */
#ifndef AGENTS_COMPUTE_PARTS_H
#define AGENTS_COMPUTE_PARTS_H

#include "agents/inside/compute/totals.h"

struct part {
    const char *name;
    struct entries entries;
    int64_t size; /* in the currency of the first of all the rows */
};

struct parts {
    struct part **items;
    size_t count;
};

struct parts parts_by_file(const struct tallying *tallying);
struct parts parts_by_month(const struct tallying *tallying);
struct parts parts_by_payee(const struct tallying *tallying);
void sort_largest_first(const struct tallying *tallying, struct parts parts);
const char *part_text(const struct tallying *tallying, const struct part *part);
/* Adds a caveat with the totals of the first `most`, if there are several. */
void put_parts(struct tallying *tallying, const char *title, struct parts parts, size_t most);

#endif
