/* Answers a query about what is in the calendars. */
#ifndef AGENTS_COMPUTE_EVENTS_H
#define AGENTS_COMPUTE_EVENTS_H

#include "agents/inside/compute/choose.h"

/* Reads each calendar afresh. `missing` has a line for each reason to think that there are more. */
struct computed events_answer(const struct asking *asking, struct query query,
                              struct documents calendars, const char *missing);

#endif
