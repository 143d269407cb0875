/* A word is visible if the drawn page shows something in its box. That one test catches white on
 * white, invisible ink, and text under a black bar or outside the page. */
#include <glib.h>

#include "agents/inside/reader/pdf_page.h"

enum { LETTER_PIXELS_MIN = 5 };

/* Ink changes the shade along a row and also down a column; a rule or a bar's edge does only one.
 * A blank stretch wider than a letter means that a part of the word is invisible. */
static bool leaves_mark(const struct bitmap *bitmap, struct area box, bool long_word)
{
    bool any_across = false, down = false;
    long width = box.right - box.left, height = box.bottom - box.top, blank = 0;
    /* A word may run down the page, and a short one may be narrow. */
    long blank_max = long_word ? height : width;
    if ((long_word ? MIN(width, height) : MAX(width, height)) < LETTER_PIXELS_MIN)
        return false;
    for (long x = box.left + 1; x < box.right && blank <= blank_max; x++) {
        bool across = false;
        for (long y = box.top + 1; y < box.bottom; y++) {
            const uint8_t *pixel = bitmap->grey + y * bitmap->width + x;
            across |= abs(pixel[0] - pixel[-1]) >= VISIBLE_CONTRAST;
            down |= abs(pixel[0] - pixel[-bitmap->width]) >= VISIBLE_CONTRAST;
        }
        blank = across ? 0 : blank + 1;
        any_across |= across;
    }
    return any_across && down && blank <= blank_max;
}

void pdf_keep_visible(struct page *page, const struct bitmap *bitmap)
{
    for (size_t i = 0; i < page->word_count; i++) {
        struct word *word = &page->words[i];
        if (!leaves_mark(bitmap, bitmap_area(bitmap, word->box), g_utf8_strlen(word->text, -1) > 2))
            word->text = NULL;
    }
    page_sweep(page);
}
