/* Having a document's file made, in a cell. */
#ifndef TUI_MAIN_DOCUMENTS_H
#define TUI_MAIN_DOCUMENTS_H

#include "tui/main/session.h"

/* NULL unless there is a file. */
MUST_CHECK const Pb__Written *document_write(const Pb__Document *document, struct arena *arena,
                                             struct error *err);

#endif
