/* An assistant's Markdown as a document's blocks. Emphasis is dropped, a picture leaves only its
 * words, and a link's address follows its words in brackets. */
#ifndef TUI_TALK_DOCUMENTS_BLOCKS_H
#define TUI_TALK_DOCUMENTS_BLOCKS_H

#include "schemas/codec.h"
#include "schemas/document.pb-c.h"

/* Appends to the document's blocks. `text` has no controls but tabs and line feeds. */
void blocks_from_markdown(const char *text, Pb__Document *document, struct arena *arena);
/* False for a text that grows far beyond its size, of which the above would make only the start. */
bool blocks_are_within_reason(const char *text);
/* As plain text. */
const char *blocks_as_text(const Pb__Document *document, struct arena *arena);

#endif
