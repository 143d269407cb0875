/* The person's connection to the router. Starts as { 0 }. */
#ifndef TUI_KIT_CLIENT_H
#define TUI_KIT_CLIENT_H

#include "ipc/link.h"

struct client {
    struct link link;
    uint64_t last_tag;
    bool starts_nothing; /* a service that is not running is then a failure */
};

/* A request with just this body. */
#define REQUEST(CASE, field, value)                                                                \
    (&(Pb__Request){ PROTOBUF_C_MESSAGE_INIT(&pb__request__descriptor),                            \
                     .body_case = PB__REQUEST__BODY_##CASE, .field = (value) })
#define ID(text) (&(Pb__Id){ PROTOBUF_C_MESSAGE_INIT(&pb__id__descriptor), .id = (text) })

/* Does nothing if it is connected. Else it starts the service if need be, and waits for it. */
MUST_CHECK bool client_connect(struct client *client, struct error *err);
void client_close(struct client *client);

/* Connects, gives the request a new tag, and sends it. Replies come from link_receive(). */
MUST_CHECK bool client_send(struct client *client, Pb__Request *request, struct error *err);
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
