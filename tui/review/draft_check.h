/* What review makes sure of before it shows a draft. It does not take the router's word for it. */
#ifndef TUI_REVIEW_DRAFT_CHECK_H
#define TUI_REVIEW_DRAFT_CHECK_H

#include "schemas/airlock.pb-c.h"
#include "schemas/codec.h"

/* The lines that are drawn, joined. This, and not the draft's `text`, is what is signed. */
NEVER_NULL const char *draft_shown_text(const Pb__Draft *draft, struct arena *arena);
/* Fails if a draft that could be signed has a character outside the airlock's alphabet, which is
 * one that might not show. */
MUST_CHECK bool draft_check(const Pb__Draft *draft, struct arena *arena, struct error *err);

#endif
