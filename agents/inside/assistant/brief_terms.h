/* What code can tell of a brief's details from the facts alone. */
#ifndef AGENTS_BRIEF_TERMS_H
#define AGENTS_BRIEF_TERMS_H

#include <jansson.h>

#include "base/arena.h"

/* The words of the facts that could be keywords, and each two of them that stand together. */
struct string_list terms_phrases(const char *facts, struct arena *arena);
/* The names that stand where a place would. */
struct string_list terms_places(const char *facts, struct arena *arena);

/* The model's picks without those that say nothing new, and with a task and the figures it needs.
 * They are in the order in which they should fill the budget. The caller owns the result. */
json_t *terms_complete(json_t *chosen, const char *facts, const char *request, struct arena *arena);

#endif
