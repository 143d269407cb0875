/* Gets an answer ready for md4c. Models do not keep to CommonMark, and by its rules some of what
 * they write would vanish: the stars of 2*3 and 4*5, a line such as "[1]: a.pdf", or a table's
 * cells beyond its heading. */
#ifndef TUI_TALK_MARKDOWN_SOURCE_H
#define TUI_TALK_MARKDOWN_SOURCE_H

#include "base/arena.h"

/* `text` has no controls but tabs and line feeds. Signs that md4c must take for text are masked. */
const char *markdown_source(const char *text, struct arena *arena);
/* Appends a piece of that source, with those signs put back. */
void markdown_unmask(struct buf *out, struct slice source);

#endif
