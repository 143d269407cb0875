/* The supervisor starts programs and notices when they end. It sees no conversation. */
#ifndef ROUTER_SUPERVISOR_H
#define ROUTER_SUPERVISOR_H

#include <sys/types.h>

#include "agents/engine/model_servers.h"
#include "ipc/channel.h"
#include "schemas/supervisor.pb-c.h"

struct warden {
    struct warden *next;
    uint64_t job;
    pid_t pid;
    Pb__Side model_side; /* NO_SIDE if it needs no model */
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
    pid_t eraser; /* the child that is erasing files, or 0 */
    struct model_servers servers;
    struct background background;
};

/* main.c */
void router_tell(struct supervisor *self, const Pb__FromSupervisor *news);

/* eraser.c. The router is told when it has ended. */
void eraser_start(struct supervisor *self, const Pb__Erase *order);
void eraser_reaped(struct supervisor *self, pid_t pid, int status);

/* wardens.c */
/* Starts the spare, if there is none. */
void warden_prepare(struct supervisor *self);
void warden_launch(struct supervisor *self, const Pb__Launch *launch);
void warden_stop(struct supervisor *self, uint64_t job);
void warden_reaped(struct supervisor *self, pid_t pid);
struct sides_at_work wardens_at_work(const struct supervisor *self);
/* Ends the wardens that use one side's model, and tells the router why. */
void wardens_fail(struct supervisor *self, Pb__Side model_side, const struct error *why);

/* background.c */
MUST_CHECK bool background_open(struct background *background, struct error *err);
/* Pauses it or starts it, and gives the next deadline. */
int64_t background_schedule(struct background *background, bool turn_runs);
void background_settings_changed(struct background *background);
void background_reaped(struct background *background, pid_t pid, int status);

#endif
