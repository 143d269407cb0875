/* A local conversation's links are dead, since "open the third one" would be a channel. The person
 * can release one that the web side itself gave. That is a choice among them, and is priced so. */
#ifndef ROUTER_LINKS_H
#define ROUTER_LINKS_H

#include "router/router.h"

handler links_list, link_release;

/* Fails unless `url` is one of the conversation's links. Gives the price of the choice. */
MUST_CHECK bool link_price(struct store *store, const char *conversation, const char *url,
                           uint32_t *bits, struct arena *arena, struct error *err);

#endif
