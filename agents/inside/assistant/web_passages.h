/* Picking the passages of a few pages that best fit a question, by their words. */
#ifndef AGENTS_WEB_PASSAGES_H
#define AGENTS_WEB_PASSAGES_H

#include "agents/inside/assistant/web_gather.h"
#include "agents/inside/assistant/web_query.h"

/* Starts as { 0 }. */
struct candidates {
    struct candidate **items;
    size_t count;
};

/* Cuts the page into passages. `standing`, from 0 to 1, is how likely a page it is. */
void candidates_add(struct candidates *candidates, const Pb__Source *page, double standing,
                    struct arena *arena);
/* The best that fit in `bytes`, best first. */
struct sources candidates_pick(const struct candidates *candidates, const struct web_query *query,
                               size_t bytes, struct arena *arena);

#endif
