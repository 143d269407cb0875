/* The life of one stage of a job: queued, perhaps held, running, and over. */
#ifndef ROUTER_STAGES_H
#define ROUTER_STAGES_H

#include "router/jobs.h"

/* Both commit first, so no cell exists before what led to it is on the disk. The task or the work
 * must live in the job's arena. */
MUST_CHECK bool stage_queue_agent(struct router *router, struct job *job, Pb__StageKind kind,
                                  Pb__Task *task, job_step *then, struct error *err);
MUST_CHECK bool stage_queue_worker(struct router *router, struct job *job, Pb__Work *work,
                                   job_step *then, struct error *err);

/* These two are for schedule.c. A stage that is held while it runs will start afresh. */
void stage_launch(struct router *router, struct job *job);
/* Keeps a local agent from running. One that is at work is paused if it may be, or else restarted.
 */
void stage_hold(struct router *router, struct job *job, bool may_pause);
void stage_release(struct router *router, struct job *job);
/* Ends its present run, and queues another. */
void stage_restart(struct router *router, struct job *job);

/* Revokes its key, and has the supervisor kill its warden, and with it the cell. */
void stage_end(struct stage *stage);
/* Ends it, and with it whatever the built-in local model is still doing for it. */
void stage_abort(struct stage *stage);

bool stage_has_warden(const struct stage *stage);
/* The role of its warden. */
enum role stage_role(const struct stage *stage);

#endif
