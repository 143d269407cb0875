/* Rules of thumb for what identifies a household. They spare a small model a choice that it makes
 * badly, and guard nothing: the scan and the person's review do that. */
#ifndef AGENTS_IDENTIFIERS_H
#define AGENTS_IDENTIFIERS_H

#include "base/arena.h"

/* The text without its long or labelled numbers, streets, mail addresses and titled names. */
NEVER_NULL const char *without_identifiers(const char *text, struct arena *arena);

#endif
