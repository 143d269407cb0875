/* A word is visible if the drawn page shows something in its box. That one test catches white on
 * white, invisible ink, and text under a black bar or outside the page. */
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/pdf_page.h"

enum {
    LETTER_PIXELS_MIN = 5,   /* smaller print cannot be read, so it counts as hidden */
    SHORT_WORD_MAX = 2,      /* letters; such a word may be narrower than it is high */
    MESSAGE_LETTERS_MIN = 2, /* fewer letters and digits than this carry no message */
};

/* Two words lie over each other if they share this much of the lower one's height, and this much
 * of the narrower one's width. Neighbours in tight print share less. */
static const double SHARED_HEIGHT_MIN = 0.6;
static const double SHARED_WIDTH_MIN = 0.4;
/* A word this many times as high as the one beneath it is a watermark, and both can be read. */
static const double WATERMARK_HEIGHT = 2.5;

/* Ink changes the shade along a row and also down a column; a rule or a bar's edge does only one.
 * A blank stretch wider than a letter means that a part of the word is invisible. */
static bool leaves_mark(const struct bitmap *bitmap, struct area box, bool long_word)
{
    long width = box.right - box.left;
    long height = box.bottom - box.top;
    /* A word may run down the page, and a short one may be narrow. */
    long size = MAX(width, height);
    long blank_max = width;
    if (long_word) {
        size = MIN(width, height);
        blank_max = height;
    }
    if (size < LETTER_PIXELS_MIN)
        return false;
    bool any_across = false;
    bool any_down = false;
    long blank = 0; /* columns of pixels since the last one with ink */
    for (long x = box.left + 1; x < box.right && blank <= blank_max; x++) {
        bool across = false;
        for (long y = box.top + 1; y < box.bottom; y++) {
            const uint8_t *pixel = bitmap->grey + y * bitmap->width + x;
            across |= abs(pixel[0] - pixel[-1]) >= VISIBLE_CONTRAST;
            any_down |= abs(pixel[0] - pixel[-bitmap->width]) >= VISIBLE_CONTRAST;
        }
        if (across) {
            any_across = true;
            blank = 0;
        } else {
            blank++;
        }
    }
    return any_across && any_down && blank <= blank_max;
}

void pdf_keep_visible(struct page *page, const struct bitmap *bitmap)
{
    for (size_t i = 0; i < page->word_count; i++) {
        struct word *word = &page->words[i];
        struct area area = bitmap_area(bitmap, word->box);
        bool long_word = g_utf8_strlen(word->text, -1) > SHORT_WORD_MAX;
        if (!leaves_mark(bitmap, area, long_word))
            word->text = NULL;
    }
    page_sweep(page);
}

/* The line of a form, or an accent, may lie over a word and hides nothing. */
static bool says_something(const char *text)
{
    size_t letters = 0;
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            letters++;
    return letters >= MESSAGE_LETTERS_MIN;
}

static bool lies_over(const struct word *word, const struct word *other)
{
    struct box one = word->box;
    struct box two = other->box;
    double lower = fmin(box_height(one), box_height(two));
    double shared_height = fmin(one.bottom, two.bottom) - fmax(one.top, two.top);
    if (shared_height < SHARED_HEIGHT_MIN * lower)
        return false;
    double narrower = fmin(box_width(one), box_width(two));
    if (box_overlap_across(one, two) < SHARED_WIDTH_MIN * narrower)
        return false;
    double higher = fmax(box_height(one), box_height(two));
    if (higher > WATERMARK_HEIGHT * lower && word->turns == other->turns)
        return false;
    if (strcmp(word->text, other->text) == 0)
        return false; /* bold print is sometimes the same word, printed twice */
    return says_something(word->text) && says_something(other->text);
}

void pdf_doubt_overlaid(struct pdf_page *self)
{
    struct page *page = &self->page;
    bool *overlaid = xcalloc(page->word_count + 1, sizeof *overlaid);
    for (size_t i = 0; i < page->word_count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (lies_over(&page->words[i], &page->words[j])) {
                overlaid[i] = true;
                overlaid[j] = true;
            }
        }
    }
    for (size_t i = 0; i < page->word_count; i++) {
        if (!overlaid[i])
            continue;
        self->overlaid = true;
        page_add(&self->garbled, page->words[i]);
        page->words[i].text = NULL;
    }
    page_sweep(page);
    free(overlaid);
}
