/* Shared by the parts of `pdf-reader`. */
#ifndef AGENTS_READER_PDF_PAGE_H
#define AGENTS_READER_PDF_PAGE_H

#include <poppler.h>

#include "agents/inside/reader/bitmap.h"
#include "agents/inside/reader/formats.h"

enum {
    PDF_LETTER = 16,       /* the height of ordinary print, in the pixels of a page's picture */
    VISIBLE_CONTRAST = 40, /* in greys */
};

struct pdf {
    PopplerDocument *document;
    bool visible, hurried;
    struct page_writer writer;
    bool any_text, any_unread;
    bool drawing_stopped;
    bool lacks_maps; /* for a font on this page */
};

struct pdf_page {
    struct pdf *pdf;
    PopplerPage *source;
    int number;           /* from 1 */
    double scale;         /* pixels to a point */
    struct bitmap bitmap; /* has no pixels if there was no time to draw it */
    struct page page;
    /* Words in a font that does not say which letters it draws, or that seems to say it wrongly. */
    struct page garbled;
    bool surely_garbled;
    bool overlaid; /* `garbled` also has words that lie over each other, of which some may be unseen
                    */
    struct buf before, after; /* notes, around the page's own text */
};

/* How long this file has taken so far. */
int seconds_spent(void);

void pdf_write_page(struct pdf *pdf, PopplerPage *source, int number, struct buf *out);
/* Has no pixels if the page is too large to draw. */
struct bitmap pdf_draw(PopplerPage *source, double scale);
/* Fills `page` and `garbled`. */
void pdf_take_words(struct pdf_page *self);
/* Adds the state of each field, and the notes. */
void pdf_take_annotations(struct pdf_page *self);
/* Drops the words that leave no mark. */
void pdf_keep_visible(struct page *page, const struct bitmap *bitmap);
/* Moves words that lie over each other to `garbled`, since a mark there may be either's. */
void pdf_doubt_overlaid(struct pdf_page *self);
/* Puts what OCR sees in the place of the garbled words, or else keeps them or leaves a note. */
void pdf_mend_garbled(struct pdf_page *self);
/* Reads whatever writing is still in the bitmap. `typed` has the words that were blanked out. */
void pdf_read_pictures(struct pdf_page *self, const struct page *typed, struct buf *out);

#endif
