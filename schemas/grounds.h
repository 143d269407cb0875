/* What the router and the person's programs must say alike about an answer's Grounds. */
#ifndef SCHEMAS_GROUNDS_H
#define SCHEMAS_GROUNDS_H

#include "schemas/codec.h"

/* For an answer that came with none: a check that was not made must never look like a pass. */
NEVER_NULL Pb__Grounds *grounds_unchecked(struct arena *arena);
void grounds_add_gap(Pb__Grounds *grounds, const char *sentence, struct arena *arena);

#endif
