/* The servers that the supervisor keeps between turns: the built-in model's, one for each side, and
 * the embedder's. */
#ifndef AGENTS_ENGINE_MODEL_SERVERS_H
#define AGENTS_ENGINE_MODEL_SERVERS_H

#include "agents/engine/llama.h"
#include "schemas/supervisor.pb-c.h"

struct model_server {
    pid_t pid;
    char *started_with; /* the settings that it runs under */
    int log;            /* its standard error; open while started_with is set */
    int64_t idle_ms, stop_at_ms;
    bool paused;
};

/* Starts as { 0 }. */
struct model_servers {
    struct model_server of[LLAMA_QUESTIONS + 1]; /* by enum llama_job */
};

/* The sides on which an agent is running. */
struct sides_at_work {
    bool web, local;
};

/* Starts those that this kind of agent needs. Call it with the stage's settings in force, since
 * the launcher of their cells reads them too. */
MUST_CHECK bool model_servers_ensure(struct model_servers *servers, struct sides_at_work at_work,
                                     Pb__StageKind kind, const struct settings *settings,
                                     struct error *err);
/* If `pid` was a side's model, gives that side and fills in `why`. Otherwise gives NO_SIDE. */
Pb__Side model_servers_reaped(struct model_servers *servers, pid_t pid, struct error *why);
/* Stops those that have been idle for long enough, and gives the next deadline. */
int64_t model_servers_expire(struct model_servers *servers, struct sides_at_work at_work);
/* Stops the local side's, unless another job is using them. */
void model_servers_abort_local(struct model_servers *servers, struct sides_at_work at_work);
void model_servers_stop(struct model_servers *servers);

#endif
