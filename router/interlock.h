/* Cells that run at once can signal through the load on the machine. So while any account's web
 * agent runs, local agents do not. Web never waits, since that wait would be a signal too. */
#ifndef ROUTER_INTERLOCK_H
#define ROUTER_INTERLOCK_H

#include "router/router.h"

MUST_CHECK bool interlock_open(struct router *router, struct error *err);
/* Starts the stages that may run, and stops those that may not. Gives when to call it again. */
int64_t interlock_schedule(struct router *router);

#endif
