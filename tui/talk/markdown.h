/* An assistant's Markdown, as rows.
 *
 * This is a small renderer that goes line by line, and not md4c. The text is hostile and this
 * process holds the person's key, so it gets no general parser: no HTML, no entities to decode, no
 * recursion, and time in step with the length. Half an answer also looks as it will when whole. */
#ifndef TUI_TALK_MARKDOWN_H
#define TUI_TALK_MARKDOWN_H

#include "tui/talk/figures.h"

/* With `known_links`, the text is local output, and is made inert once it is rendered. The
 * unsupported figures of `grounds`, which may be NULL, are marked. */
struct rows markdown_rows(const char *untrusted_text, const struct buf *known_links,
                          const Pb__Grounds *grounds, int width, struct arena *arena);
/* Valid UTF-8 that is not Markdown, wrapped. The rows have no styles. */
struct rows verbatim_rows(struct slice untrusted_text, bool inert, int width, struct arena *arena);

#endif
