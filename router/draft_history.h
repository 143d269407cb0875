/* What the person did to the drafts that a new one replaces. A move on the ladder must not undo it.
 */
#ifndef ROUTER_DRAFT_HISTORY_H
#define ROUTER_DRAFT_HISTORY_H

#include "router/router.h"

/* The latest of the earlier drafts that is not prose, or NULL. */
const Pb__Draft *draft_before_prose(struct store *store, const Pb__Draft *draft,
                                    struct arena *arena);

/* Adds a finding for each thing that the person took out, and that the assistant's lines hold
 * again. Like the scan, it does not find a paraphrase. */
void draft_flag_returns(struct store *store, Pb__Draft *draft, struct arena *arena);

#endif
