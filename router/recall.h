/* What a local agent is told beside its own conversation. */
#ifndef ROUTER_RECALL_H
#define ROUTER_RECALL_H

#include "router/router.h"
#include "schemas/agent.pb-c.h"

/* Sets the task's `notes`, and for an answer its `earlier` and `pages`. */
void recall_for(Pb__Task *task, struct store *store, const char *conversation, struct arena *arena);

#endif
