/* PCRE2, as the worker uses it: Unicode, and blind to case. */
#ifndef AIRLOCK_PATTERN_H
#define AIRLOCK_PATTERN_H

#include "base/buf.h"

enum { PATTERN_GROUPS = 8 };

struct match {
    struct slice group[PATTERN_GROUPS]; /* 0 is the whole; one that took no part is empty */
    size_t next;                        /* where the search goes on; starts at 0 */
};

/* Finds the next match in valid UTF-8. `pattern` is our own and lives as long as the process: it is
 * compiled once, and known by its address. Its repeats are bounded, so a search takes linear time.
 */
bool pattern_next(const char *pattern, struct slice text, struct match *match);
bool pattern_found(const char *pattern, struct slice text);

#endif
