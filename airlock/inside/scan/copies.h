/* One search for copies. copies.c brings the sources, and the other two files compare them. */
#ifndef AIRLOCK_COPIES_H
#define AIRLOCK_COPIES_H

#include "airlock/inside/scan/leads.h"
#include "airlock/inside/scan/places.h"
#include "base/clock.h"

/* A local answer, or a file or a stretch of one. */
struct source {
    Pb__Finding__Kind kind;
    const char *name;
    struct slice text;
};

struct search {
    struct scan *scan;

    /* The scanned text. */
    const struct letters *letters;
    struct unstyled unstyled;
    bool has_digits;
    struct leads leads;
    struct places seeds; /* where an identifier may start */
    struct places runs, unspaced_runs, unstyled_runs;
    /* For each letter and each unstyled letter: where it was copied from, or NULL. */
    const struct source **run_from, **unstyled_from;

    /* The source in hand. */
    struct source source;
    struct source *kept; /* a copy of it that lasts, once one is needed */
    struct unstyled unstyled_source;

    int64_t deadline;
    unsigned steps;
    bool late;
    bool files_wait, pictures_wait; /* to be read into the index */
};

/* It is asked at every letter, so it is inline, and seldom reads the clock. */
static inline bool in_time(struct search *search)
{
    enum { STEPS_BETWEEN_CLOCKS = 4096 };
    search->steps++;
    if (search->steps % STEPS_BETWEEN_CLOCKS == 0 && clock_ms() > search->deadline)
        search->late = true;
    return !search->late;
}

/* copied_identifiers.c: flags the account numbers and the like that come from the source in hand.
 */
void flag_copied_identifiers(struct search *search);

/* copied_runs.c: notes which letters come from the source in hand. */
void mark_copied_runs(struct search *search);
/* Flags those that make a long run, once every source has been seen. */
void flag_copied_runs(struct search *search);

#endif
