/* An assistant's Markdown, as rows. md4c parses it, with no HTML and no entities, and the lines of
 * a paragraph stay lines. */
#ifndef TUI_TALK_MARKDOWN_H
#define TUI_TALK_MARKDOWN_H

#include "tui/talk/figures.h"

/* With `known_links`, the text is local output, and is made inert once it is rendered. The
 * unsupported figures of `grounds`, which may be NULL, are marked. */
struct rows markdown_rows(const char *untrusted_text, const struct buf *known_links,
                          const Pb__Grounds *grounds, int width, struct arena *arena);
/* The same for the web side's text in a chat that is local now: inert, with no warnings. */
struct rows markdown_rows_brought_home(const char *untrusted_text, const Pb__Grounds *grounds,
                                       int width, struct arena *arena);

#endif
