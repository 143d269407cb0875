/* A connection to the router: ZeroMQ with CURVE, on a Unix socket in the state folder. */
#ifndef IPC_LINK_H
#define IPC_LINK_H

#include "base/paths.h"
#include "ipc/zeromq.h"
#include "schemas/codec.h"
#include "schemas/keys.h"
#include "schemas/router.pb-c.h"

#define ROUTER_SOCKET_FOLDER "run/router"
#define ROUTER_SOCKET_NAME "socket"

struct link {
    void *context;
    void *socket;  /* for zmq.poll() */
    void *monitor; /* likewise; link_is_up() empties it */
    struct socket_path path;
    bool up;
};

/* The router knows the caller by `secret_key`. Connecting goes on in the background. */
MUST_CHECK bool link_open(struct link *link, const uint8_t secret_key[static KEY_BYTES],
                          struct error *err);
/* The same in two steps, for a program that has time to spare before it is given its key. */
MUST_CHECK bool link_prepare(struct link *link, struct error *err);
MUST_CHECK bool link_connect(struct link *link, const uint8_t secret_key[static KEY_BYTES],
                             struct error *err);
/* Whether the router has accepted the key and is still there. Waits up to `ms` for a change. */
bool link_is_up(struct link *link, int ms);
MUST_CHECK bool link_send(struct link *link, Pb__Request *request, struct error *err);
/* Blocks; poll the socket first. */
MUST_CHECK void *link_receive(struct link *link, const ProtobufCMessageDescriptor *type,
                              struct arena *arena, struct error *err);
/* Waits up to `linger_ms` for what was sent to leave. */
void link_close(struct link *link, int linger_ms);

#endif
