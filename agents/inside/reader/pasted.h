/* Pictures that are pasted into mail or a page. Most are logos and spacers, and some are all that
 * the message has to say. */
#ifndef AGENTS_READER_PASTED_H
#define AGENTS_READER_PASTED_H

#include "base/buf.h"

/* Appends the picture's text, or a note. One of a logo's size gets only a note, and a spacer or a
 * rule nothing. */
void pasted_write(struct buf *out, struct slice picture);

#endif
