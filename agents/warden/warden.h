/* A warden stands between one cell and everything else. */
#ifndef AGENTS_WARDEN_H
#define AGENTS_WARDEN_H

#include "base/cell.h"
#include "base/settings.h"
#include "ipc/far_link.h"
#include "ipc/link.h"
#include "schemas/supervisor.pb-c.h"
#include "schemas/warden.pb-c.h"

struct warden {
    struct arena arena;
    Pb__StageKind kind;
    const char *conversation;
    Pb__Side side;
    struct settings settings;
    struct link router;
    pid_t cell;
    struct cell_ahead scanner;
    pid_t model_broker;
    const Pb__Launch *forecast;     /* that it was started for, or NULL: see head_start.h */
    int door, model, web, embedder; /* channels, or -1 */
    /* On a far machine the house stands in for the router. Otherwise these are -1. */
    int from_house, to_house;
};

MUST_CHECK bool warden_send(struct warden *warden, Pb__Request *request, struct error *err);

/* Sends the router a request that has just this body. */
#define warden_tell(warden, CASE, field, value, err)                                               \
    warden_send(warden,                                                                            \
                &(Pb__Request){ PROTOBUF_C_MESSAGE_INIT(&pb__request__descriptor),                 \
                                .body_case = PB__REQUEST__BODY_##CASE, .field = (value) },         \
                err)

/* task.c: starts the brokers and the cell, and gives the agent its task. */
MUST_CHECK bool task_start_model_broker(struct warden *warden, const char *option,
                                        struct error *err);
/* Starts all that the turn needs and has not got yet. */
MUST_CHECK bool task_prepare(struct warden *warden, struct error *err);
MUST_CHECK bool task_hand_over(struct warden *warden, Pb__Task *task, struct error *err);

/* relay.c: passes messages until the agent is done. A broken rule is ERR_PROTOCOL. */
MUST_CHECK bool relay_run(struct warden *warden, struct error *err);

/* far_turn.c: sends the task down the link, and passes messages until the far machine is done. */
MUST_CHECK bool far_turn_run(struct warden *warden, int fd, const Pb__ToWarden *order,
                             struct error *err);

#endif
