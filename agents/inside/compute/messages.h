/* Answers a query about the mail of a period. */
#ifndef AGENTS_COMPUTE_MESSAGES_H
#define AGENTS_COMPUTE_MESSAGES_H

#include "agents/inside/compute/choose.h"

/* `missing` has a line for each reason to think that the index does not hold all the mail. */
struct computed messages_answer(const struct asking *asking, struct query query,
                                const char *missing);

#endif
