/* When stages run. Nothing else launches one. */
#ifndef ROUTER_SCHEDULE_H
#define ROUTER_SCHEDULE_H

#include "router/router.h"

/* Fails the stages that ran out of time, holds those that may not run now, and launches the rest.
 * Call it after every event, and at the latest at the time that it gives. */
int64_t schedule_run(struct router *router);

#endif
