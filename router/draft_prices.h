/* Pricing a draft by the known words that the database holds. */
#ifndef ROUTER_DRAFT_PRICES_H
#define ROUTER_DRAFT_PRICES_H

#include "airlock/known.h"
#include "router/router.h"

/* Call it before the local agent chooses. The draft's request must be normalized. */
struct known *known_gather(struct store *store, const Pb__Draft *draft, struct arena *arena);
/* Tells the worker of the shareable notes. */
void work_add_offers(struct store *store, Pb__Work *work, struct arena *arena);
/* A note is chosen, and never written. Otherwise a brief could hold any prose. */
MUST_CHECK bool notes_were_offered(struct store *store, const Pb__Draft *before,
                                   const Pb__Worked *untrusted, struct arena *arena,
                                   struct error *err);

/* Checks the draft's alphabet, writes its text and meters it. With `fit`, the picks that its rung
 * or budget does not allow are held back first. */
MUST_CHECK bool draft_price(Pb__Draft *draft, const struct known *known, bool fit,
                            struct arena *arena, struct error *err);

/* The text of the note that a detail becomes when the person keeps it. */
MUST_CHECK const char *detail_as_note(const Pb__Detail *detail, struct arena *arena,
                                      struct error *err);
/* A draft has crossed. The assistant's notes that it paid for are known words from now on. */
MUST_CHECK bool notes_mark_paid(struct store *store, const Pb__Draft *draft, struct arena *arena,
                                struct error *err);

#endif
