/* Shared by the two halves of the PDF reader. */
#ifndef AGENTS_READER_PDF_H
#define AGENTS_READER_PDF_H

#include "agents/inside/reader/formats.h"

/* Runs one of poppler's programs on the open file, on one page or on all for 0. `command` has
 * spaces between its words. Gives up with the reason if the program fails. */
bool pdf_run(int pdf, const char *command, int page, struct buf *output, struct result *result);
/* If some of a page's words leave no mark on it, replaces `text` with the others. */
bool pdf_keep_visible(int pdf, int page, struct buf *text, struct result *result);

#endif
