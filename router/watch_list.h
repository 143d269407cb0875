/* What the person is told of their watches. Nothing here bears on when one runs. */
#ifndef ROUTER_WATCH_LIST_H
#define ROUTER_WATCH_LIST_H

#include "router/router.h"

handler watch_list, watch_news_told;

/* Commits, and replies with that one watch. */
MUST_CHECK bool watch_reply_with(struct call *call, const char *id, struct error *err);

#endif
