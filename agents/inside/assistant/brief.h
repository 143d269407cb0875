/* Picking the details of a brief. A small model invents words and forgets figures, so code finds
 * the facts and the figures in them, and the model only chooses among the facts' own words. */
#ifndef AGENTS_BRIEF_H
#define AGENTS_BRIEF_H

#include "agents/inside/assistant/sources.h"

/* The task's schema, with the shareable notes as a choice if there are any. */
NEVER_NULL const char *brief_schema_with_notes(const Pb__Task *task, struct arena *arena);
/* Asks a small model, and gives the picks as JSON. */
NEVER_NULL const char *brief_by_small_model(const Pb__Task *task, struct sources sources,
                                            struct arena *arena);

#endif
