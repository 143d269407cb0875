/* PCRE2, as the worker uses it: Unicode, blind to case, and with \d for ASCII digits alone.
 *
 * A pattern is our own and lives as long as the process: it is compiled once, and known by its
 * address. To keep time linear, a repeat is bounded, or is possessive and cannot start again inside
 * its own match. A text is valid UTF-8.
 *
 * The less usual syntax that our patterns rely on:
 *   a++  a*+  a{2,5}+   possessive: takes all that it can, and gives nothing back
 *   (?-i)               from here on, case counts
 *   \K                  what came before must be there, but is left out of the match
 *   (?|(a)|(b))         both groups have the same number
 *   a(*SKIP)(*F)|b      finds b, but never inside a match of a
 *   x(?<=ax)            finds an x after an a, sooner than (?<=a)x, since PCRE2 can skip to the x
 *   \p{Sc}              the sign of a currency */
#ifndef AIRLOCK_PATTERN_H
#define AIRLOCK_PATTERN_H

#include "base/buf.h"

enum { PATTERN_GROUPS = 8 };

struct match {
    struct slice group[PATTERN_GROUPS]; /* 0 is the whole; one that took no part is empty */
    const char *mark;                   /* the last (*:NAME) on its way, or NULL */
    size_t next;                        /* where the search goes on; starts at 0 */
};

bool pattern_next(const char *pattern, struct slice text, struct match *match);
bool pattern_found(const char *pattern, struct slice text);
/* Only at the start of `text`. */
bool pattern_starts(const char *pattern, struct slice text, struct match *match);

/* Whether a search has run into one of PCRE2's limits, and so found nothing, since the last call.
 */
MUST_CHECK bool pattern_gave_up(void);

#endif
