/* What the letters of a PDF's fonts stand for, and whether a font garbles them. A font need not say
 * which characters it draws, so a page that looks right may give nonsense as its text. */
#ifndef AGENTS_READER_PDF_FONTS_H
#define AGENTS_READER_PDF_FONTS_H

#include <glib.h>

#include "agents/inside/reader/page.h"
#include "agents/inside/reader/symbols.h"

enum { FONTS_MAX = 256, ASCII_LAST = 0x7F };

/* What the words in one font look like. */
struct font {
    const char *name;
    const struct symbol_font *symbols;
    bool is_greek;
    size_t letters, words;
    size_t meaningless; /* letters that stand for no character */
    size_t odd;         /* words with a sign in a place where no language has one */
    size_t latin, vowels, accented;
};

/* Those of one page. Starts as { 0 }. */
struct fonts {
    struct font items[FONTS_MAX];
    size_t count;
};

struct letter {
    gunichar point;
    struct box box;
    struct font *font;
};

/* Adds the font if it is new. Once there is no room, the last one stands for all the rest. */
struct font *font_named(struct fonts *fonts, const char *name, struct arena *arena);
/* Writes the character that a person would see. */
void font_put_letter(struct buf *out, const struct letter *letter);
/* A row of dots that leads the eye to a figure. Its dot often has no character. */
bool letters_are_leader(const struct letter *letters, size_t count);

/* Counts a word towards the two verdicts below, on the font of its first letter. */
void font_weigh_word(const struct letter *letters, size_t count);
bool font_is_surely_garbled(const struct font *font);
/* Without a map, a font's letters come out as other letters. Codes and formulas look like that too,
 * so OCR has the last word. */
bool font_may_be_garbled(const struct font *font);

#endif
