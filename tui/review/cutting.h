/* Cutting a flagged detail out of a text. */
#ifndef TUI_REVIEW_CUTTING_H
#define TUI_REVIEW_CUTTING_H

#include "base/arena.h"

/* Where `part` first stands in `text`, in any case, or NULL. */
const char *cutting_find(const char *text, const char *part, bool as_word);
/* The text with each `part` cut out, and with no space or mark left stranded where one was. */
const char *cutting_without(const char *text, const char *part, bool as_word, struct arena *arena);

#endif
