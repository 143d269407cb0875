/* A document's text cut into rows, with the columns of its tables lined up. The readers give a
 * table as a paragraph with bars between the cells. */
#ifndef TUI_TALK_DOCUMENT_ROWS_H
#define TUI_TALK_DOCUMENT_ROWS_H

#include "tui/kit/text.h"

/* What verbatim_rows() does, for `part`, which lies within the document. A table's heading is found
 * even outside the part, and is repeated. If the window is too narrow, each value gets its own. */
struct rows document_rows(struct slice untrusted_document, struct slice part, bool inert, int width,
                          struct arena *arena);

#endif
