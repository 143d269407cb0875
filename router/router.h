/* What the router's files share.
 *
 * A request comes in through transport.c, which says who sent it, and policy.c picks its handler.
 * One that needs an agent becomes a job (jobs.h), whose stages schedule.c starts. */
#ifndef ROUTER_ROUTER_H
#define ROUTER_ROUTER_H

#include "base/paths.h"
#include "router/store.h"
#include "schemas/codec.h"
#include "schemas/keys.h"
#include "schemas/router.pb-c.h"

/* The longest message, the person's or an assistant's. */
#define MESSAGE_MAX MIB
/* A reply that lists things stops adding them at this size. */
#define PAGE_BYTES (4 * MIB)

/* Who sent a request. It follows from the sender's CURVE key, and from nothing that it says. */
enum role { ROLE_NOBODY, ROLE_PERSON, ROLE_WEB_WARDEN, ROLE_LOCAL_WARDEN, ROLE_WORKER_WARDEN };

/* Where the replies to one request go. */
struct route {
    uint8_t peer[255]; /* ZeroMQ's name for the connection */
    size_t peer_len;
    uint64_t tag;      /* the sender's own number for the request */
    bool with_grounds; /* the sender asked for them */
    bool with_ladder;  /* and for all of a draft */
};

/* For watches.c. */
struct watch_clock {
    int timer;
    bool must_look;                                       /* at the log, for what is due */
    char watch[ID_CHARS + 1], conversation[ID_CHARS + 1]; /* of the present run, or empty */
    int64_t quiet_until_ms;
    int64_t rings_at, woke_at; /* in seconds; the second is 0 unless the machine has slept */
    bool is_held_up;
    struct error why_held_up;
};

struct router {
    struct store *store;
    struct job *jobs;
    struct wipe *wipes; /* of what was forgotten, oldest first */
    uint64_t last_launch;
    struct watch_clock watch_clock;

    int interlock; /* the folder that is locked while the web side runs */
    bool holds_interlock;

    uint8_t person_connect_key[KEY_BYTES];
    uint8_t person_sign_key[KEY_BYTES];
    uint8_t installation[KEY_BYTES]; /* the log's public key, which also names this Airlock */
    uint8_t log_secret_key[crypto_sign_SECRETKEYBYTES];

    void *context;
    void *socket;
    void *zap; /* where ZeroMQ asks whether a key may connect */
    struct socket_path socket_path;
};

/* One request, while it is handled. */
struct call {
    struct router *router;
    enum role role;
    struct job *job; /* a warden's own */
    struct route route;
    const Pb__Request *request;
    struct arena arena;
};

/* On failure, all that was not committed is dropped, and the sender is told. */
typedef bool handler(struct call *call, struct error *err);

/* policy.c */
void policy_dispatch(struct call *call, struct slice untrusted_bytes);

/* replies.c */
#define REPLY(CASE, field, value)                                                                  \
    (&(Pb__Reply){ PROTOBUF_C_MESSAGE_INIT(&pb__reply__descriptor),                                \
                   .body_case = PB__REPLY__BODY_##CASE, .field = (value) })
#define REPLY_DONE REPLY(DONE, done, EMPTY)
/* False if nobody is there any more. */
bool reply_send(struct router *router, const struct route *route, Pb__Reply *reply);
/* Commits, and only then replies. */
MUST_CHECK bool reply_commit(struct call *call, Pb__Reply *reply, struct error *err);
/* Drops the open transaction, and records `err` if it is a refusal. */
void refusal_record(struct router *router, const Pb__Request *request, const char *conversation,
                    struct error *err);

#endif
