/* The periods that a question names, in English, German, French or Spanish. */
#ifndef AGENTS_COMPUTE_PERIODS_H
#define AGENTS_COMPUTE_PERIODS_H

#include "agents/inside/compute/days.h"
#include "agents/inside/compute/wording.h"

enum { PERIODS_MAX = 4 };

/* What settles which March "in March" is. */
struct viewpoint {
    int today;
    bool forward; /* the coming one, as for a calendar; else the latest */
    int year;     /* the one that an earlier question was about, or 0 */
};

struct periods {
    struct period items[PERIODS_MAX];
    size_t count;
    bool year_guessed;
    bool unclear; /* there are words of time that were not understood, so these may be wrong */
};

/* Takes the words that name periods. "From March to May" is one; "March and May" are two. */
struct periods periods_take(struct wording *wording, struct viewpoint view);

#endif
