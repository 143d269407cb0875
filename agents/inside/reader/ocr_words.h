/* The words that tesseract found, and where they lie. */
#ifndef AGENTS_READER_OCR_WORDS_H
#define AGENTS_READER_OCR_WORDS_H

#include "base/buf.h"

struct point {
    double x, y;
};

/* Starts as { 0 }. */
struct words {
    struct line *lines;
    size_t line_count, count, sure, sure_letters;
    struct point last, direction; /* of the writing: the sum of the steps from word to word */
};

/* Takes one row of tesseract's TSV output. */
void words_add(struct words *words, struct slice row);
/* Puts lines that lie side by side on one line, whichever way up the page is. */
void words_join_rows(struct words *words);
void words_write(const struct words *words, struct buf *out);
void words_free(struct words *words);

#endif
