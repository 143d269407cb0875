/* What a cell is told of the stored conversations. */
#ifndef ROUTER_TASKS_H
#define ROUTER_TASKS_H

#include "router/router.h"
#include "schemas/agent.pb-c.h"

/* A task that holds what an agent may know of the conversation: who said what, and what its latest
 * answers rested on. Unless `before` is 0, it ends below that id. */
Pb__Task *task_new(struct store *store, const char *conversation, uint64_t before,
                   struct arena *arena);
/* Ends its transcript with a message of the person's that is not stored. */
void task_add_local_message(Pb__Task *task, const char *text, struct arena *arena);

/* The person is a way out too: they may paste or save what the local assistant wrote. This gives
 * the scan its newest answers, replaced ones too, to compare with. */
void work_add_local_answers(struct store *store, Pb__Work *work, struct arena *arena);

#endif
