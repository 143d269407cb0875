/* Forgetting a conversation, or a draft that stands by itself, for good. */
#ifndef ROUTER_FORGETTING_H
#define ROUTER_FORGETTING_H

#include "router/router.h"

handler forgetting_begin;
/* Erases a draft that has `erase_if_denied`, with its edits, and commits the open transaction. */
MUST_CHECK bool forgetting_draft(struct router *router, const char *id, struct error *err);
/* For a note that the open transaction has deleted or changed. Commits, and wipes its old bytes
 * from the disk. Then `waiter` gets its final reply, unless it is NULL. */
MUST_CHECK bool forgetting_wipe(struct router *router, const char *id, const struct route *waiter,
                                struct error *err);

/* At the start: finishes whatever an earlier router forgot, and did not live to wipe. */
void forgetting_resume(struct router *router);
/* The supervisor has erased the files that we last named, unless there is a `failure`. */
void forgetting_files_erased(struct router *router, const Pb__Failure *failure);
/* At the end: tells those who still wait that the next router will finish. */
void forgetting_abandon(struct router *router);

#endif
