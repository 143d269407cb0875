/* A model wraps a letter in words to the person: "Here is a draft:", "Feel free to change it".
 * These rules of thumb find the letter between them. They are no guard, and the person sees the
 * result. */
#ifndef TUI_TALK_DOCUMENTS_LETTER_H
#define TUI_TALK_DOCUMENTS_LETTER_H

#include "base/arena.h"

struct letter {
    const char *text;
    const char *before, *after; /* or "" */
};

struct letter letter_in(const char *answer, struct arena *arena);
/* What stands above its greeting, or "". */
const char *letter_head(const char *letter, struct arena *arena);

#endif
