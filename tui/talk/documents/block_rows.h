/* A letter or a table as rows for the screen, with no live link. */
#ifndef TUI_TALK_DOCUMENTS_BLOCK_ROWS_H
#define TUI_TALK_DOCUMENTS_BLOCK_ROWS_H

#include "schemas/document.pb-c.h"
#include "tui/kit/text.h"

struct rows block_rows(const Pb__Document *document, int width, struct arena *arena);

#endif
