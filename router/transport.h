/* The router's socket: ZeroMQ with CURVE, where ZAP admits only keys that the router knows. */
#ifndef ROUTER_TRANSPORT_H
#define ROUTER_TRANSPORT_H

#include "router/router.h"

MUST_CHECK bool transport_open(struct router *router, struct error *err);
void transport_close(struct router *router);
/* Answers ZeroMQ's question whether a new connection's key may come in. One must be waiting. */
void transport_admit(struct router *router);
/* Handles one request. False if none was waiting. */
bool transport_receive(struct router *router);
/* Never waits. False if the peer has gone. */
bool transport_send(struct router *router, const struct route *route, const void *message);

#endif
