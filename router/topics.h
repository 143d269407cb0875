/* What the web side has on a local conversation's topic: the messages that a move brought into it,
 * and those of the web conversations that its drafts started. */
#ifndef ROUTER_TOPICS_H
#define ROUTER_TOPICS_H

#include "router/router.h"

uint32_t topic_count_messages(struct store *store, const char *local);
/* Starts the web conversation of a follow-up with the first `count` of them. */
void topic_carry(struct store *store, const char *local, uint32_t count, const char *web);
/* Their texts, newest first, up to about `bytes` in all. */
struct string_list topic_texts(struct store *store, const char *local, size_t bytes,
                               struct arena *arena);

#endif
