/* The log holds "HX-4471-22", and not the fact that this is someone's policy number. */
#ifndef TUI_ADMIN_AUDIT_DESCRIPTION_H
#define TUI_ADMIN_AUDIT_DESCRIPTION_H

#include "base/arena.h"

/* Whether a search says what something is, as "my policy number" does, in place of giving it. */
bool reads_as_description(const char *typed, struct arena *arena);

#endif
