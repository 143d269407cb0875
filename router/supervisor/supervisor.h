/* The supervisor starts programs and notices when they end. It sees no conversation. */
#ifndef ROUTER_SUPERVISOR_H
#define ROUTER_SUPERVISOR_H

#include <sys/types.h>

#include "agents/engine/model_servers.h"
#include "ipc/channel.h"
#include "ipc/far_link.h"
#include "schemas/supervisor.pb-c.h"

/* A link to the web side's machine. There is none while `command` is NULL. */
struct dialled {
    char *command;
    struct far_link link;
    int64_t idle_until_ms;
};

struct warden {
    struct warden *next;
    uint64_t job; /* the number of its Launch */
    pid_t pid;
    Pb__StageKind stage;
    int64_t idle_ms;     /* how long its settings keep things ready afterwards */
    Pb__Side model_side; /* NO_SIDE if it needs no model */
    bool paused;
    struct dialled far;
    int channel; /* with a link only: on this it says that the link may be used again */
};

/* A warden that waits for its Launch. */
struct spare {
    pid_t pid; /* 0 if there is none */
    int channel;
    int64_t due_ms;   /* when one is to be started, or 0 */
    int64_t until_ms; /* when it is to be ended, or 0 */
};

/* The updating of the index between turns. */
struct background {
    pid_t pid; /* of airlock-index, or 0 */
    int claims;
    int settings_watch;
    int64_t started_ms;
    int64_t due_ms; /* when it is to run next */
    bool turn_ran;  /* when it was last scheduled */
};

/* The fetching of accounts. */
struct intake_clock {
    pid_t pid;      /* of airlock-intake, or 0 */
    int64_t minute; /* since 1970, when it last looked */
};

struct supervisor {
    pid_t router;
    int channel; /* to the router */
    struct warden *wardens;
    struct spare spare;
    struct spare spare_scanner; /* it has built its cell too */
    pid_t eraser;               /* the child that is erasing files, or 0 */
    struct dialled idle_link;
    struct model_servers servers;
    struct background background;
    struct intake_clock intake;
};

/* router_channel.c */
MUST_CHECK bool router_start(struct supervisor *self, struct error *err);
/* Ends its wardens too. */
void router_stop(struct supervisor *self);
/* Does the one thing that it asks for. False if it has gone. */
bool router_hear(struct supervisor *self);
void router_tell(struct supervisor *self, const Pb__FromSupervisor *news);

/* children.c */
/* Collects those that have ended, and tells whichever part of us started them. */
void children_reap(struct supervisor *self);
/* Returns when no descendant of ours is left. */
void children_end(struct supervisor *self);

/* spares.c */
/* Starts the plain spare now, if there is none. */
void spare_prepare(struct supervisor *self);
/* Tells the plain spare that a web turn with this scan's settings is likely to follow. */
void spare_forecast_web_turn(struct supervisor *self, const Pb__Launch *scan);
/* These have one started in a moment, if there is none then. */
void spare_order(struct spare *spare);
void spare_order_scanner(struct supervisor *self, int64_t idle_ms);
/* Starts or ends those that are due, and gives the next deadline. */
int64_t spares_tick(struct supervisor *self);
/* The one that is to be sent this stage's Launch. */
MUST_CHECK struct spare *spare_for(struct supervisor *self, Pb__StageKind stage, struct error *err);
void spare_let_go(struct spare *spare);
void spare_reaped(struct supervisor *self, pid_t pid);

/* wardens.c */
struct warden *warden_of(struct supervisor *self, uint64_t job);
void warden_launch(struct supervisor *self, const Pb__Launch *launch);
void warden_stop(struct supervisor *self, uint64_t job);
/* Stops it, and orders the spares that the next stages will want. */
void warden_retire(struct supervisor *self, uint64_t job);
void warden_reaped(struct supervisor *self, pid_t pid);
struct sides_at_work wardens_at_work(const struct supervisor *self);
/* Tells the router why the wardens that use one side's model cannot go on. It then stops them. */
void wardens_fail(struct supervisor *self, Pb__Side model_side, const struct error *why);

/* pauses.c. The router is told of a warden that could not be paused, and was ended. */
void warden_pause(struct supervisor *self, uint64_t job);
void warden_resume(struct supervisor *self, uint64_t job);
/* The local side's model servers are paused just while all of its wardens are. */
void pauses_follow_wardens(struct supervisor *self);

/* far_links.c */
MUST_CHECK bool far_links_take(struct supervisor *self, const char *command, struct dialled *out,
                               bool *is_new, struct error *err);
/* Keeps or closes the link of a warden that has ended, if it had one. */
void far_links_give_back(struct supervisor *self, struct warden *warden);
void far_links_reaped(struct supervisor *self, pid_t pid);
/* Closes one that has been idle for long enough, and gives the next deadline. */
int64_t far_links_expire(struct supervisor *self);
void far_links_close(struct supervisor *self);

/* eraser.c. The router is told when it has ended. */
void eraser_start(struct supervisor *self, const Pb__Erase *order);
void eraser_reaped(struct supervisor *self, pid_t pid, int status);

/* intake_clock.c */
/* Starts a fetch if one is due, and gives the next deadline. */
int64_t intake_clock_tick(struct intake_clock *clock);
/* Whether that was the fetch. */
bool intake_clock_reaped(struct intake_clock *clock, pid_t pid);

/* background.c */
MUST_CHECK bool background_open(struct background *background, struct error *err);
/* Pauses it or starts it, and gives the next deadline. */
int64_t background_schedule(struct background *background, bool turn_runs);
void background_hasten(struct background *background);
void background_settings_changed(struct background *background);
void background_reaped(struct background *background, pid_t pid, int status);

#endif
