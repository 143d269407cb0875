/* The stored drafts: the only bytes that can go from the local side to the web. */
#ifndef ROUTER_DRAFTS_H
#define ROUTER_DRAFTS_H

#include <jansson.h>

#include "base/settings.h"
#include "router/router.h"

handler draft_list, draft_show;

MUST_CHECK Pb__Draft *draft_find(struct store *store, const char *id, struct arena *arena,
                                 struct error *err);
/* NULL unless it exists and still waits for a decision. */
MUST_CHECK Pb__Draft *draft_find_pending(struct store *store, const char *id, struct arena *arena,
                                         struct error *err);
/* Gives the draft its id and digest, stores it for good, and records it. */
void draft_freeze(struct router *router, Pb__Draft *draft, struct arena *arena);
/* `conversation` is the web conversation that an approval starts, and otherwise empty. */
void draft_decide(struct store *store, const char *id, Pb__Draft__State state,
                  const char *conversation);
/* For the approved draft that started this conversation, if one did. */
void draft_mark_sent(struct store *store, const char *conversation);
/* Among its details, or else among those that are held back. NULL if it is in neither. */
const Pb__Detail *draft_find_detail(const Pb__Draft *draft, const Pb__Detail *wanted);
/* Whether the settings allow its level and its length. Checked when a draft is frozen, and again
 * when it is approved. */
MUST_CHECK bool draft_can_be_read(const Pb__Draft *draft, const struct settings *settings,
                                  struct error *err);
/* Adds its level, what the meter charged and what the person allowed to a record's facts. */
void draft_put_price(json_t *facts, const Pb__Draft *draft);

#endif
