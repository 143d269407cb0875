/* The words that tesseract found in one try, and where they lie. */
#ifndef AGENTS_READER_OCR_WORDS_H
#define AGENTS_READER_OCR_WORDS_H

#include "agents/inside/reader/page.h"

#define OCR_DOUBT "(?)"

struct found_word {
    const char *text;
    struct box box; /* of its ink */
    size_t line;
    double confidence;
};

/* Starts as { 0 }. */
struct words {
    struct found_word *items;
    size_t count, line_count, sure, sure_letters, with_digits;
};

/* Takes one row of tesseract's TSV output. */
void words_add(struct words *words, struct slice row, struct arena *arena);
/* Which way the writing runs, as a word's `turns`. */
int words_turns(const struct words *words);
/* Takes from another try what it alone saw, or saw better. */
void words_complete(struct words *words, const struct words *other, struct arena *arena);
/* The page has its rules already, since one through a word strikes it out. */
void words_put_on(const struct words *words, struct page *page);

#endif
