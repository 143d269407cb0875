/* How the routers of all accounts on a machine tell each other that a web agent is running.
 * schedule.c says why they need to know. */
#ifndef ROUTER_INTERLOCK_H
#define ROUTER_INTERLOCK_H

#include "router/router.h"

MUST_CHECK bool interlock_open(struct router *router, struct error *err);
/* Says whether one of ours is. It never waits. */
void interlock_announce(struct router *router, bool web_runs);
/* True also if the kernel would not say. */
bool interlock_others_web_runs(const struct router *router);

#endif
