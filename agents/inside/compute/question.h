/* From a person's words to the typed query. This reads no file and asks no model. */
#ifndef AGENTS_COMPUTE_QUESTION_H
#define AGENTS_COMPUTE_QUESTION_H

#include "agents/inside/compute/query.h"

/* The topic is NO_TOPIC for a question that wants no arithmetic. `earlier` is the query of the
 * question before, from which a follow-up such as "and in April?" takes the rest; or NULL. */
struct query question_read(const char *text, const struct query *earlier, int today,
                           struct arena *arena);

#endif
