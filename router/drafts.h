/* Drafts: the only bytes that can go from the local side to the web. */
#ifndef ROUTER_DRAFTS_H
#define ROUTER_DRAFTS_H

#include "router/jobs.h"

/* drafts.c: the stored drafts. */
handler draft_list, draft_show;
MUST_CHECK Pb__Draft *draft_find_pending(struct store *store, const char *id, struct arena *arena,
                                         struct error *err);
/* Gives the draft its id and digest, stores it for good, and records it. */
void draft_freeze(struct router *router, Pb__Draft *draft, struct arena *arena);
void draft_decide(struct store *store, const char *id, Pb__Draft__State state,
                  const char *conversation);
void draft_mark_sent(struct store *store, const char *conversation);
/* Checked when a draft is frozen, and again when it is approved. */
MUST_CHECK bool draft_within_limits(const Pb__Draft *draft, const struct settings *settings,
                                    struct error *err);

/* draft_making.c: the stages that make one. */
handler draft_make, draft_edit;

#endif
