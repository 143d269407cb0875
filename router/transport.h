/* The router's socket: ZeroMQ with CURVE, where ZAP admits only keys that the router knows. */
#ifndef ROUTER_TRANSPORT_H
#define ROUTER_TRANSPORT_H

#include "router/router.h"

MUST_CHECK bool transport_open(struct router *router, struct error *err);
void transport_close(struct router *router);
/* Each takes one thing that is waiting. The second is false if nothing was. */
void transport_admit(struct router *router);
bool transport_receive(struct router *router);
bool transport_send(struct router *router, const struct route *route, const void *message);

#endif
