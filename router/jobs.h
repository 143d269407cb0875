/* A job is a request of the person's that needs cells: a turn, or the making of a draft. It runs in
 * stages. Each stage has a new cell, a new warden and a new key, which dies with the stage. */
#ifndef ROUTER_JOBS_H
#define ROUTER_JOBS_H

#include "base/settings.h"
#include "router/router.h"
#include "schemas/supervisor.pb-c.h"
#include "schemas/warden.pb-c.h"

/* The code between two stages. It queues the next stage or finishes the job, or fails. */
typedef bool job_step(struct router *router, struct job *job, struct error *err);

enum stage_state {
    STAGE_NONE,    /* the job is in a step, between two stages */
    STAGE_QUEUED,  /* schedule.c has yet to launch it or hold it */
    STAGE_HELD,    /* it waits for the web side, and the person has been told */
    STAGE_RUNNING, /* it has a warden, and only while it has does its key count */
    STAGE_PAUSED,  /* it has a warden, which is stopped until the web side is done */
};

struct stage {
    enum stage_state state;

    /* What it is to do. */
    Pb__StageKind kind;
    Pb__ToWarden order;
    job_step *then; /* runs when it has succeeded */

    /* Of its present run. */
    uint64_t launch;        /* the number by which the supervisor knows the warden */
    uint8_t key[KEY_BYTES]; /* the warden's public key */
    int64_t deadline_ms;
    int64_t paused_ms; /* when it was last paused */
    bool has_begun;    /* its agent has asked the model, so that starting again would lose work */
    bool has_order;    /* the warden has asked for it */
    unsigned visits, model_requests;

    /* What that run has produced, all untrusted. */
    struct buf text;
    Pb__Activity **activity;
    size_t activity_count;
    Pb__Grounds *grounds;
    Pb__Source **pages;
    size_t page_count;
    Pb__Worked *worked;
};

/* How long a job has given way to other accounts' web agents. */
struct yielding {
    int64_t total_ms;
    int64_t last_ms; /* when it was last seen to; 0 if it is not giving way now */
    bool given_up;
};

struct job {
    struct job *next;
    struct arena arena;
    const Pb__Request *request; /* NULL for the run of a watch */
    struct settings settings;   /* as the log had them when it began; all its stages use them */
    char conversation[ID_CHARS + 1]; /* empty if it has none */
    Pb__Side side;
    struct route listeners[8]; /* whoever asked for it, and those who watch it */
    size_t listener_count;
    struct stage stage;
    struct yielding yielding;

    /* Set while the stage's text is an answer: it is streamed, and this keeps it on failure. */
    void (*keep_partial)(struct router *router, struct job *job, const struct error *why);
    Pb__Draft *draft;          /* that it is making */
    const struct known *known; /* the words that are cheap in it */
    struct {
        uint64_t first, last;
    } replaces;            /* the ids of the messages whose place its answer will take, if any */
    const char *typed_gap; /* what its typed text was not compared with, as a sentence; or NULL */
};

/* Makes a job for the call, and runs its first step. Whatever follows is the job's to report. */
MUST_CHECK bool job_start(struct call *call, Pb__Side side, const char *conversation,
                          job_step *first, struct error *err);
/* One that nobody asked for just now, and that no limit refuses. The caller gives it its settings,
 * and queues a stage or fails it. */
struct job *job_new(struct router *router, Pb__Side side, const char *conversation);
/* Sends an event to all its listeners. */
void job_tell(struct router *router, struct job *job, Pb__Reply *event);

/* Each of these ends a job and frees it. The first commits, and sends the final reply. */
MUST_CHECK bool job_finish(struct router *router, struct job *job, Pb__Reply *reply,
                           struct error *err);
void job_fail(struct router *router, struct job *job, struct error *why);
/* For a job whose warden's request was refused or could not be handled. */
void job_reject(struct router *router, struct job *job, struct error *why);
/* For the job in a conversation, if it has one. */
void job_stop_in(struct router *router, const char *conversation);

/* Both give NULL if there is none. */
struct job *job_with_key(struct router *router, const uint8_t key[static KEY_BYTES]);
struct job *job_in(struct router *router, const char *conversation);

/* The supervisor says that a warden crashed, or could not start. */
void jobs_warden_ended(struct router *router, const Pb__FromSupervisor *news);

/* Or that it could not be paused, and was ended. */
void jobs_warden_interrupted(struct router *router, const Pb__FromSupervisor *news);

handler job_watch, job_cancel;

#endif
