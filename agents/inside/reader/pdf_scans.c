/* What a page shows but its text does not hold goes to OCR: scans, pasted pictures, letters drawn
 * as shapes, and fonts with no map to Unicode. What cannot be read says so in its place. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/drawn.h"
#include "agents/inside/reader/ocr.h"
#include "agents/inside/reader/ocr_words.h"
#include "agents/inside/reader/pdf_page.h"

#define SHARPER 2.0           /* than the page's bitmap, which makes 288 dots to an inch */
#define SHARP_PIXELS_MAX 20e6 /* a poster is drawn less finely, to bound the memory */

enum {
    FAINT_CONTRAST = 24, /* in greys: pale print is read too, though not for a draft */
    /* How many squares of a letter's size must look like writing before OCR is tried. One more is
     * asked for each word of the page's own text, since words leave crumbs when blanked out. */
    DETAIL_ALONE = 2,
    DETAIL_BESIDE_TEXT = 20, /* at the most */
    /* OCR bears out the page's own text if one word in so many has its first bytes there. */
    AGREEING_ONE_IN = 3,
    START_BYTES = 2,
    SMALL_PICTURE_SECONDS = 30, /* after that, the time is kept for text and for whole scans */
};

static struct box box_scaled(struct box box, double factor)
{
    return (struct box){ box.left * factor, box.top * factor, box.right * factor,
                         box.bottom * factor };
}

/* Draws the page again, finely and without the words that are known. */
static bool scan_rest(const struct pdf_page *self, const struct page *known, struct scan *scan,
                      struct result *failure)
{
    if (!ocr_ready(failure))
        return false;
    double pixels = self->page.width * self->page.height;
    double factor = fmin(SHARPER, sqrt(SHARP_PIXELS_MAX / pixels));
    struct bitmap bitmap = { 0 };
    if (seconds_left() > 0)
        bitmap = pdf_draw(self->source, self->scale * factor);
    if (bitmap.grey == NULL)
        return give_up(failure, TOO_LARGE, "reading it took too long");
    double margin = factor; /* one pixel of the page's own bitmap */
    for (size_t i = 0; i < known->word_count; i++)
        if (known->words[i].text != NULL)
            bitmap_blank(&bitmap, box_scaled(known->words[i].box, factor), margin);
    struct buf pgm = { 0 };
    bitmap_write(&bitmap, &pgm);
    free(bitmap.grey);
    bool ok = ocr_scan(buf_slice(&pgm), scan, failure);
    buf_free(&pgm);
    return ok;
}

static const char *why_unread(const struct result *failure)
{
    if (failure->problem == PB__READING__PROBLEM__NEEDS_TESSERACT)
        return "tesseract is not installed";
    if (failure->problem == PB__READING__PROBLEM__NOT_READ_YET)
        return "its turn has not come yet";
    return failure->detail;
}

static bool meets_a_word(const struct page *page, struct box box)
{
    for (size_t i = 0; i < page->word_count; i++) {
        struct box word = page->words[i].box;
        if (box_holds_middle(word, box) || box_holds_middle(box, word))
            return true;
    }
    return false;
}

/* Moves the scanned words onto the page's scale, and drops those that are no garbled word. */
static void keep_over_garbled(const struct pdf_page *self, struct page *scanned)
{
    double factor = self->page.width / scanned->width;
    for (size_t i = 0; i < scanned->word_count; i++) {
        struct word *word = &scanned->words[i];
        word->box = box_scaled(word->box, factor);
        if (!meets_a_word(&self->garbled, word->box))
            word->text = NULL;
    }
    page_sweep(scanned);
}

/* Whether one of the page's words, in the same place, has the first letters of `scanned`. */
static bool has_start_of(const struct page *page, const struct word *scanned)
{
    char start[START_BYTES + 1] = "";
    g_strlcpy(start, scanned->text, sizeof start);
    for (size_t i = 0; i < page->word_count; i++) {
        const struct word *typed = &page->words[i];
        if (box_overlap_across(typed->box, scanned->box) <= 0)
            continue;
        if (fabs(typed->box.bottom - scanned->box.bottom) >= box_height(scanned->box))
            continue; /* on another line */
        if (strstr(typed->text, start) != NULL)
            return true;
    }
    return false;
}

/* OCR gets codes partly wrong, but it shares almost no letter in its place with garbled text. */
static bool agrees(const struct page *scanned, const struct page *garbled)
{
    size_t alike = 0;
    for (size_t i = 0; i < scanned->word_count; i++)
        if (has_start_of(garbled, &scanned->words[i]))
            alike++;
    return alike * AGREEING_ONE_IN >= scanned->word_count;
}

/* Whether the page's own text must not be used, whatever OCR makes of it. */
static bool is_useless(const struct pdf_page *self, const struct scan *scan)
{
    if (self->overlaid)
        return true;
    if (scan->page.word_count == 0)
        return self->surely_garbled;
    if (agrees(&scan->page, &self->garbled))
        return false;
    return scan->mostly_sure || self->surely_garbled;
}

static void note_unread_words(struct pdf_page *self, const struct result *failure)
{
    const char *what = "text in a font that hides its letters, which was";
    if (self->overlaid)
        what = "words printed over each other, which were";
    buf_printf(&self->before, "[Page %d has %s not read: %s.]\n", self->number, what,
               why_unread(failure));
    self->pdf->any_unread = true;
}

void pdf_mend_garbled(struct pdf_page *self)
{
    if (self->garbled.word_count == 0)
        return;
    struct scan scan = { .as_it_lies = true };
    struct result failure = { .detail = "OCR found no words there" };
    bool worth_it = self->surely_garbled || seconds_spent() < SMALL_PICTURE_SECONDS;
    if (!worth_it)
        failure.detail = "it would take too long";
    else if (scan_rest(self, &self->page, &scan, &failure))
        keep_over_garbled(self, &scan.page);
    const struct page *better = &self->garbled;
    if (is_useless(self, &scan))
        better = &scan.page;
    if (better->word_count == 0)
        note_unread_words(self, &failure);
    else if (better == &scan.page && !self->pdf->visible)
        buf_puts(&self->before, OCR_NOTE);
    for (size_t i = 0; i < better->word_count; i++)
        page_add(&self->page, better->words[i]);
    arena_adopt(&self->page.arena, &scan.page.arena);
}

static bool may_hold_words(const struct bitmap *bitmap)
{
    struct buf pgm = { 0 };
    bitmap_write(bitmap, &pgm);
    bool may = ocr_may_find_words(buf_slice(&pgm));
    buf_free(&pgm);
    return may;
}

static void write_scanned(struct pdf *pdf, struct page *scanned, struct buf *out)
{
    struct buf text = { 0 };
    page_write(&pdf->writer, scanned, &text);
    lines_break(out, 2);
    if (!pdf->visible)
        buf_puts(out, OCR_NOTE);
    buf_append(out, buf_slice(&text));
    buf_free(&text);
    pdf->any_text = true;
}

static void note_unread_picture(struct pdf_page *self, bool has_text, const struct result *failure,
                                struct buf *out)
{
    const char *what = "is a scan, and was";
    if (has_text)
        what = "has a picture that was";
    lines_break(out, 2);
    buf_printf(out, "[Page %d %s not read: %s.]", self->number, what, why_unread(failure));
    self->pdf->any_unread = true;
}

void pdf_read_pictures(struct pdf_page *self, const struct page *typed, struct buf *out)
{
    struct pdf *pdf = self->pdf;
    bool has_text = typed->word_count > 0;
    int contrast = FAINT_CONTRAST;
    if (pdf->visible)
        contrast = VISIBLE_CONTRAST;
    size_t detail = drawn_detail(&self->bitmap, PDF_LETTER, contrast);
    size_t detail_min = MIN(DETAIL_ALONE + typed->word_count, DETAIL_BESIDE_TEXT);
    if (detail < detail_min)
        return;
    /* A logo or a chart has less detail than the page has words. */
    bool is_scan = detail > typed->word_count;
    if (!is_scan && pdf->visible)
        return;
    bool late = !is_scan && (pdf->hurried || seconds_spent() > SMALL_PICTURE_SECONDS);
    if (!late && has_text && !may_hold_words(&self->bitmap))
        return;
    struct scan scan = { 0 };
    struct result failure = { .detail = "it would take too long" };
    if (late || !scan_rest(self, typed, &scan, &failure)) {
        note_unread_picture(self, has_text, &failure, out);
    } else if (scan.page.word_count > 0 && (is_scan || scan.mostly_sure)) {
        write_scanned(pdf, &scan.page, out);
    } else if (is_scan && !pdf->visible && has_text) {
        lines_note(out, "Not read", slice_of("a picture, in which no words were found"));
    }
    arena_free(&scan.page.arena);
}
