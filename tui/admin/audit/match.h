/* Finding a term in a text, however it was spaced, capitalized or encoded. */
#ifndef TUI_ADMIN_AUDIT_MATCH_H
#define TUI_ADMIN_AUDIT_MATCH_H

#include "base/arena.h"

enum match { MATCH_NONE, MATCH_PLAIN, MATCH_PERCENT, MATCH_BASE64 };

/* Only its letters and digits, in lower case and without accents. It may be empty. */
const char *match_term(const char *typed, struct arena *arena);
enum match match_find(const char *term, struct slice text);
/* The part of `text` that is a plain match; empty if there is none. */
struct slice match_place(const char *term, struct slice text);

#endif
