/* Asking the router. The monitor holds the connection and its key, and relays what it allows. */
#ifndef TUI_KIT_CLIENT_H
#define TUI_KIT_CLIENT_H

#include "base/paths.h"
#include "schemas/keys.h"
#include "schemas/router.pb-c.h"
#include "tui/kit/monitor.h"

/* { 0 } is the line for calls. */
struct client {
    Pb__Relay__Line line;
    uint64_t last_tag;
    bool starts_nothing; /* a service that is not running is then a failure */
};

/* A request with just this body. */
#define REQUEST(CASE, field, value)                                                                \
    (&(Pb__Request){ PROTOBUF_C_MESSAGE_INIT(&pb__request__descriptor),                            \
                     .body_case = PB__REQUEST__BODY_##CASE, .field = (value) })

/* Does nothing if it is connected. Else it starts the service if need be, and waits for it. */
MUST_CHECK bool client_connect(struct client *client, struct error *err);
/* Connects, gives the request a new tag, and sends it. */
MUST_CHECK bool client_send(struct client *client, Pb__Request *request, struct error *err);
/* Asks the router to stop the request with that tag, whose final reply then comes as usual. */
MUST_CHECK bool client_cancel(struct client *client, uint64_t tag, struct error *err);

struct replies {
    Pb__Reply **items;
    size_t count;
};
/* Readable when client_fetch() may have something. */
int client_bell(const struct client *client);
/* Takes the replies that have come, if any. A router that has gone is a failure. */
MUST_CHECK bool client_fetch(struct client *client, struct replies *out, struct arena *arena,
                             struct error *err);

bool reply_is_final(const Pb__Reply *reply);
/* For a reply that is a failure. */
void reply_to_error(const Pb__Reply *reply, struct error *err);

/* The event lasts only for the call. */
typedef void event_handler(void *context, const Pb__Reply *event);

/* Both send a request and wait for its final reply; a failure gives NULL. With a handler for its
 * events, Ctrl-C cancels the request. Replies to other requests are dropped. */
MUST_CHECK Pb__Reply *client_call(struct client *client, Pb__Request *request, struct arena *arena,
                                  struct error *err);
MUST_CHECK Pb__Reply *client_follow(struct client *client, Pb__Request *request,
                                    event_handler *handle, void *context, struct arena *arena,
                                    struct error *err);

#endif
