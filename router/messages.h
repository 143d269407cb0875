/* The rows of conversations and their messages. */
#ifndef ROUTER_MESSAGES_H
#define ROUTER_MESSAGES_H

#include "router/router.h"
#include "schemas/agent.pb-c.h"

#define SELECT_CONVERSATIONS                                                                       \
    "SELECT id, side, title, created, updated, topic, moved_at, moved_into, failure_code, "        \
    "failure_message, failure_detail FROM conversations "

Pb__Conversation *conversation_read(struct router *router, sqlite3_stmt *row, struct arena *arena);
MUST_CHECK Pb__Conversation *conversation_find(struct router *router, const char *id,
                                               struct arena *arena, struct error *err);
/* Its title is the start of `text`. An empty `topic` makes it a topic of its own. */
void conversation_insert(struct store *store, const char *id, Pb__Side side, const char *text,
                         const char *topic);
/* If its title was made from the message that `text` is to replace, makes it from `text`. */
void conversation_follow_edit(struct store *store, const char *id, uint64_t message,
                              const char *text, struct arena *arena);
/* Marks it as the newest, and sets why its last turn failed, or with NULL that it did not. */
void conversation_touch(struct store *store, const char *id, const struct error *failure);

void message_insert(struct store *store, const char *conversation, const Pb__Message *message);
/* The newest messages below the id `before`, oldest first, up to `limit` and PAGE_BYTES. */
Pb__Transcript messages_read(struct store *store, const char *conversation, uint64_t before,
                             size_t limit, struct arena *arena);
/* A task that holds what an agent may know of the conversation: who said what, and what its latest
 * answers rested on. Unless `before` is 0, it ends below that id. */
Pb__Task *task_new(struct store *store, const char *conversation, uint64_t before,
                   struct arena *arena);
/* The person is a way out too: they may paste or save what the local assistant wrote. This gives
 * the scan its newest answers, replaced ones too, to compare with. */
void work_add_local_answers(struct store *store, Pb__Work *work, struct arena *arena);

#endif
