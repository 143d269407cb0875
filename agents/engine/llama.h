/* Starting llama-server in a cell. It listens on a socket file, in a folder of its own. */
#ifndef AGENTS_ENGINE_LLAMA_H
#define AGENTS_ENGINE_LLAMA_H

#include <sys/types.h>

#include "base/settings.h"
#include "schemas/common.pb-c.h"

/* What a server is for. Each job has a cell and a socket of its own. */
enum llama_job {
    LLAMA_NO_JOB, /* so that a job that was never set is nobody's server */
    /* The supervisor runs one server for each of these three. */
    LLAMA_WEB_CHAT,
    LLAMA_LOCAL_CHAT,
    LLAMA_QUESTIONS, /* embeds a local agent's questions */
    /* Each airlock-index runs its own, and so does a command that tries the built-in model. */
    LLAMA_INDEX,
    LLAMA_TRIAL,
};

/* The job of answering for that side. */
enum llama_job llama_chat_job(Pb__Side side);

#define LLAMA_INDEX_FOLDERS "run/model-index" /* in the state folder, with one for each process */
#define LLAMA_SOCKET "llama.sock"

/* Gives this process and those that it starts servers of their own, apart from the supervisor's and
 * from those of other links. */
void llama_serve_a_house(void);

/* `starter` is the process that started the server. It matters only for the last two jobs. */
NEVER_NULL const char *llama_folder(enum llama_job job, pid_t starter);

/* A file in memory for what a server says. Its size is fixed, since only the start is of use. It is
 * -1 if none can be had. */
int llama_log_open(void);

/* Returns once the cell stands, before the model has loaded. `log` may be -1. */
MUST_CHECK bool llama_start(enum llama_job job, const struct settings *settings, int log,
                            pid_t *pid, struct error *err);

/* A file that says that no agent has had the use of this job's server. The supervisor makes it, and
 * a warden removes it before its agent can ask anything. It lies outside every cell. */
NEVER_NULL const char *llama_unused_mark(enum llama_job job);

/* Gives a descriptor for llama_is_running(), or -1 if no server was started in that folder. */
int llama_watch(const char *folder);
/* Tells a server that has died from one that is not listening yet. It opens nothing, so a confined
 * process can ask. */
bool llama_is_running(int watch);

#endif
