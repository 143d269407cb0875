/* What a page shows by other means than its words: the state of a form, and pasted pictures. */
#ifndef AGENTS_READER_HTML_MARKS_H
#define AGENTS_READER_HTML_MARKS_H

#include <gumbo.h>

#include "base/buf.h"

/* Writes "[x]" or "[ ]" for a tick box, a radio button or a chosen option, and what was typed in a
 * field. It writes nothing for other elements. */
void html_write_control(struct buf *out, const GumboNode *element);
/* Reads a picture whose address is "data:" and its bytes. It writes nothing for other addresses. */
void html_write_picture(struct buf *out, const char *address);

#endif
