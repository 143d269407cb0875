/* Runs a typed query over the household's files. */
#ifndef AGENTS_COMPUTE_ANSWER_H
#define AGENTS_COMPUTE_ANSWER_H

#include "agents/inside/compute/choose.h"

/* Tells the person of the step, if there is a result. */
struct computed answer_query(const struct asking *asking, const struct query *query);
/* NO_DAY if the task does not say. */
int today_of(const Pb__Task *task);

#endif
