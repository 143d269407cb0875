/* The ways to name one period: "today", "last March", "Q1 2025". periods.c joins them up. */
#ifndef AGENTS_COMPUTE_PERIOD_FORMS_H
#define AGENTS_COMPUTE_PERIOD_FORMS_H

#include "agents/inside/compute/periods.h"

/* One period, as it was found. */
struct found {
    struct period period;
    size_t from, until; /* its words */
    bool year_guessed;
};

/* Lists of phrases that both files need. */
extern const char period_to_words[];
extern const char period_and_words[];
extern const char period_articles[];

/* False if no period starts at the word `at`. */
bool read_period(const struct wording *wording, size_t at, struct viewpoint view,
                 struct found *found);

#endif
