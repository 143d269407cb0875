/* The rows of conversations and their messages. */
#ifndef ROUTER_MESSAGES_H
#define ROUTER_MESSAGES_H

#include "router/router.h"

#define SELECT_CONVERSATIONS                                                                       \
    "SELECT id, side, title, created, updated, topic, moved_at, moved_into, failure_code, "        \
    "failure_message, failure_detail FROM conversations "

/* From a row of SELECT_CONVERSATIONS. */
Pb__Conversation *conversation_read(struct router *router, sqlite3_stmt *row, struct arena *arena);
MUST_CHECK Pb__Conversation *conversation_find(struct router *router, const char *id,
                                               struct arena *arena, struct error *err);
/* False also if there is no such conversation. */
bool conversation_is_on_web(struct store *store, const char *id);
/* Whether it ends at a move that came before the web side had finished its answer. */
bool conversation_was_moved_unanswered(struct store *store, const char *id);
/* Its title is the start of `text`. An empty `topic` makes it a topic of its own. */
void conversation_insert(struct store *store, const char *id, Pb__Side side, const char *text,
                         const char *topic);
/* If its title was made from the message that `text` is to replace, makes it from `text`. */
void conversation_follow_edit(struct store *store, const char *id, uint64_t message,
                              const char *text, struct arena *arena);
/* Marks it as the newest, and sets why its last turn failed, or with NULL that it did not. */
void conversation_touch(struct store *store, const char *id, const struct error *failure);

void message_insert(struct store *store, const char *conversation, const Pb__Message *message);

/* The newest messages of a conversation. */
struct message_range {
    const char *conversation;
    uint64_t before; /* only those whose id is below this; 0 for no bound */
    size_t limit;
};

/* Oldest first, and no more than PAGE_BYTES. A message's notes are its activity and its grounds;
 * only the newest `noted_answers` answers come with theirs. */
Pb__Transcript messages_read(struct store *store, struct message_range range, size_t noted_answers,
                             struct arena *arena);
/* How many it would have without its limit. */
size_t messages_count(struct store *store, struct message_range range);

#endif
