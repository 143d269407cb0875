/* Watches: the person signs a draft once, and its bytes go to the web on a clock.
 *
 * The log is a watch's only state: see schemas/migrations/0007_watches.sql. A run depends on that
 * and on the time, and on nothing that the local side does. So it takes no account of the limit on
 * jobs, and goes on when the conversation that its draft came from is forgotten. */
#ifndef ROUTER_WATCHES_H
#define ROUTER_WATCHES_H

#include "router/router.h"

handler watch_add, watch_end;

/* Gives the router its timer. */
MUST_CHECK bool watches_open(struct router *router, struct error *err);
void watches_hear_timer(struct router *router);
/* Brings a finished run home, and begins one that is due. Call it after every event. */
void watches_run(struct router *router);
/* Whether a run is about to begin, or has just begun. The web side knows when one is due, so any
 * delay would be a signal. Local agents are therefore held ahead of it. */
bool watches_need_quiet(const struct router *router);

/* When the run after `last_run` is due, which may be in the past. 0 if there is none. */
int64_t watch_next_time(const Pb__Schedule *schedule, int64_t last_run, int64_t now);
/* From three columns: the period, the start and the end. */
Pb__Schedule watch_schedule_in(sqlite3_stmt *row, int first_column);

#endif
