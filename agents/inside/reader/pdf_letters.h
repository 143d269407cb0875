/* All the letters of a page, from poppler, each with its own box and font. */
#ifndef AGENTS_READER_PDF_LETTERS_H
#define AGENTS_READER_PDF_LETTERS_H

#include "agents/inside/reader/pdf_fonts.h"
#include "agents/inside/reader/pdf_page.h"

/* They come as they lie on the page, with '\n' after each line. Sets `surely_garbled` if the
 * letters and the boxes do not pair off. The caller frees the result. */
struct letter *pdf_letters_of(struct pdf_page *self, struct fonts *fonts, size_t *count);

#endif
