/* One message of the person's, and the assistant's answer. */
#ifndef ROUTER_TURNS_H
#define ROUTER_TURNS_H

#include "router/jobs.h"

handler turn_ask, turn_retry;

/* Adds `text` to the job's conversation, commits it with all else that is open, and has the
 * assistant answer. */
MUST_CHECK bool turn_begin(struct router *router, struct job *job, const char *text,
                           struct error *err);

#endif
