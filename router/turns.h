/* One message of the person's, and the assistant's answer. */
#ifndef ROUTER_TURNS_H
#define ROUTER_TURNS_H

#include "router/jobs.h"

handler turn_ask, turn_retry;

/* Adds `text` to the job's conversation, commits it with all else that is open, and has the
 * assistant answer. */
MUST_CHECK bool turn_begin(struct router *router, struct job *job, const char *text,
                           struct error *err);

MUST_CHECK bool turn_text_fits(const char *text, struct error *err);
/* Stores what the stage wrote: as a whole answer, or with a `failure` as a partial one. */
void turn_store_answer(struct router *router, struct job *job, const struct error *failure);
/* Commits, and ends the job with the stored answer's grounds. */
MUST_CHECK bool turn_finish(struct router *router, struct job *job, struct error *err);

#endif
