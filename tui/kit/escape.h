/* Anyone's text, made unable to command a terminal. */
#ifndef TUI_KIT_ESCAPE_H
#define TUI_KIT_ESCAPE_H

#include <stdio.h>

#include "base/arena.h"

/* Keeps line feeds and tabs. Controls, direction overrides and bad bytes become U+FFFD, one at a
 * time, so it makes no difference where a stream was cut into pieces. */
void escape_append(struct buf *out, struct slice untrusted_text);
void escape_print(FILE *stream, struct slice untrusted_text);
/* The same on one line, for a title or a name in a table. */
const char *escape_line(const char *untrusted_text, struct arena *arena);

/* What the screens leave out: controls, direction changes, invisible characters, and the joiners
 * and selectors on whose width terminals disagree. */
bool has_no_shape(int32_t point);

#endif
