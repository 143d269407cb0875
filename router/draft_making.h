/* The stages that make a draft. Each of these goes on from its place to the frozen draft, which is
 * `job->draft`. draft_requests.c says where each kind of request comes in. */
#ifndef ROUTER_DRAFT_MAKING_H
#define ROUTER_DRAFT_MAKING_H

#include "router/jobs.h"

/* Of a brief or the level `words`, from its `asked`. */
job_step draft_normalize_request;
/* Of those, once the request is normalized. */
job_step draft_choose_details;
job_step draft_run_agent;
MUST_CHECK bool draft_run_worker(struct router *router, struct job *job, const char *text,
                                 struct error *err);
/* Of a draft that has its text and its price. */
job_step draft_finish;

#endif
