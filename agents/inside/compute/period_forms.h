/* The ways to name one period: "today", "last March", "Q1 2025". periods.c joins them up. */
#ifndef AGENTS_COMPUTE_PERIOD_FORMS_H
#define AGENTS_COMPUTE_PERIOD_FORMS_H

#include "agents/inside/compute/period_words.h"

/* False if no period starts at the word `at`. */
bool read_period(const struct wording *wording, size_t at, struct viewpoint view,
                 struct found *found);

#endif
