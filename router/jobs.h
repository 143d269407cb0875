/* A job is a request of the person's that needs cells: a turn, or the making of a draft. It runs in
 * stages. Each stage has a new cell, a new warden and a new key, which dies with the stage. */
#ifndef ROUTER_JOBS_H
#define ROUTER_JOBS_H

#include "base/settings.h"
#include "router/router.h"
#include "schemas/supervisor.pb-c.h"
#include "schemas/warden.pb-c.h"

/* Runs when a stage has succeeded. It starts the next stage or finishes the job, or fails. */
typedef bool job_step(struct router *router, struct job *job, struct error *err);

struct job {
    struct job *next;
    struct arena arena;
    const Pb__Request *request;
    struct settings settings;
    char conversation[ID_CHARS + 1]; /* empty if it has none */
    Pb__Side side;
    struct route listeners[8];
    size_t listener_count;
    /* Set while the stage's text is an answer: it is streamed, and this keeps it on failure. */
    void (*keep_partial)(struct router *router, struct job *job, const struct error *why);
    Pb__Draft *draft;
    struct {
        uint64_t first, last;
    } replaces;             /* the ids of the messages whose place its answer will take, if any */
    bool files_not_checked; /* its typed text was not compared with all of them */
    bool interlocked, stopped_waiting;
    int64_t yielded_ms, last_yield_ms;

    struct stage {
        uint64_t launch; /* 0 while it has no warden */
        Pb__Launch__Kind kind;
        uint8_t key[KEY_BYTES];
        int64_t deadline_ms;
        Pb__ToWarden order;
        job_step *then;
        bool greeted;
        unsigned visits;
        /* What it has produced, all untrusted. */
        struct buf text;
        Pb__Activity **activity;
        size_t activity_count;
        Pb__Grounds *grounds;
        Pb__Worked *worked;
    } stage;
};

/* Makes a job for the call, and runs its first step. Whatever follows is the job's to report. */
MUST_CHECK bool job_start(struct call *call, Pb__Side side, const char *conversation,
                          job_step *first, struct error *err);
/* Both take memory from the job's arena, and commit first. */
MUST_CHECK bool job_run_agent(struct router *router, struct job *job, Pb__Launch__Kind kind,
                              Pb__Task *task, job_step *then, struct error *err);
MUST_CHECK bool job_run_worker(struct router *router, struct job *job, Pb__Work *work,
                               job_step *then, struct error *err);
void job_tell(struct router *router, struct job *job, Pb__Reply *event);
/* Commits, sends the final reply, and frees the job. */
MUST_CHECK bool job_finish(struct router *router, struct job *job, Pb__Reply *reply,
                           struct error *err);
void job_fail(struct router *router, struct job *job, struct error *why);
/* Ends a job whose warden's request was refused or could not be handled. */
void job_reject(struct router *router, struct job *job, struct error *why);

struct job *job_with_key(struct router *router, const uint8_t key[static KEY_BYTES]);
struct job *job_in(struct router *router, const char *conversation);
enum role job_role(const struct job *job);
/* Stops the job in a conversation, if it has one. */
void job_stop_in(struct router *router, const char *conversation);

void jobs_warden_ended(struct router *router, const Pb__FromSupervisor *ended);
/* Fails the jobs that ran out of time. */
void jobs_expire(struct router *router);
int64_t jobs_next_deadline(const struct router *router);

handler job_watch, job_cancel;
/* stages.c: what a warden may say. */
handler job_take_hello, job_take_text, job_take_activity, job_take_grounds, job_take_progress,
    job_take_visit, job_take_result, job_take_failure, job_take_violation;
void stage_launch(struct router *router, struct job *job);
void stage_end(struct job *job);
/* Ends the stage, and with it whatever the built-in local model is still doing for it. */
void stage_abort(struct job *job);
void stage_interrupt(struct router *router, struct job *job);

#endif
