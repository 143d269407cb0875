/* The supervisor starts programs and notices when they end. It sees no conversation. */
#ifndef ROUTER_SUPERVISOR_H
#define ROUTER_SUPERVISOR_H

#include <sys/types.h>

#include "base/llama.h"
#include "schemas/channel.h"
#include "schemas/supervisor.pb-c.h"

struct warden {
    struct warden *next;
    uint64_t job;
    pid_t pid;
    Pb__Side model_side; /* NO_SIDE if it needs no model */
};

struct model_server {
    pid_t pid;
    char *started_with; /* the settings that it runs under */
    int log;            /* its standard error; open while started_with is set */
    int64_t idle_ms, stop_at_ms;
};

struct background {
    pid_t pid; /* of airlock-index, or 0 */
    int claims, settings_watch;
    int64_t started_ms, due_ms;
    bool turn_ran; /* when it was last scheduled */
};

struct supervisor {
    pid_t router;
    int channel; /* to the router */
    struct warden *wardens;
    pid_t spare; /* a warden that waits for its Launch, or 0 */
    int spare_channel;
    struct model_server servers[LLAMA_QUESTIONS + 1]; /* by enum llama_job */
    struct background background;
};

/* wardens.c */
/* Starts the spare, if there is none. */
void warden_prepare(struct supervisor *self);
void warden_launch(struct supervisor *self, const Pb__Launch *launch);
void warden_stop(struct supervisor *self, uint64_t job);
void warden_reaped(struct supervisor *self, pid_t pid);
/* Ends the wardens that use one side's model, and tells the router why. */
void wardens_fail(struct supervisor *self, Pb__Side model_side, const struct error *why);

/* model_servers.c: the built-in model's, one for each side, and the embedder's. */
/* Starts those that this kind of warden needs. */
MUST_CHECK bool model_servers_ensure(struct supervisor *self, Pb__Launch__Kind kind,
                                     struct error *err);
void model_server_reaped(struct supervisor *self, pid_t pid);
/* Stops those that have been idle for long enough, and gives the next deadline. */
int64_t model_servers_expire(struct supervisor *self);
/* Stops the local side's, unless another job is using them. */
void model_servers_abort_local(struct supervisor *self);
void model_server_stop(struct model_server *server);

/* background.c */
MUST_CHECK bool background_open(struct background *background, struct error *err);
/* Pauses it or starts it, and gives the next deadline. */
int64_t background_schedule(struct background *background, bool turn_runs);
void background_settings_changed(struct background *background);
void background_reaped(struct background *background, pid_t pid, int status);

#endif
