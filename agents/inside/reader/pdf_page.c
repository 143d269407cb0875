/* One page of a PDF. Its words come from its text. The rest comes from drawing it, as a viewer
 * would: rules, strokes, tick boxes, and writing that is only a picture. */
#include "agents/inside/reader/pdf_page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/drawn.h"

#define PIXELS_PER_POINT 2.0
#define PIXELS_MAX 16e6

/* Drawing takes most of the time, but every page gets it: nothing that poppler tells of a page
 * shows that it has no tick box, stroke or hidden word. Only when time runs out is a long book read
 * without it, which is better than not at all. */
enum { SECONDS_KEPT_FOR_TEXT = 20, HURRIED_SECONDS = 10 };

/* Weighs the colours as the eye does. */
static uint8_t grey_of(uint32_t colour)
{
    uint32_t red = colour >> 16 & 0xFF;
    uint32_t green = colour >> 8 & 0xFF;
    uint32_t blue = colour & 0xFF;
    return (uint8_t)((5 * red + 9 * green + 2 * blue) / 16);
}

/* A page has millions of pixels. In batches of a fixed size, the compiler does several at once. */
static void turn_grey(const uint32_t *restrict colours, uint8_t *restrict greys, long count)
{
    enum { BATCH = 16 };
    long done = 0;
    for (; done + BATCH <= count; done += BATCH)
        for (long i = 0; i < BATCH; i++)
            greys[done + i] = grey_of(colours[done + i]);
    for (; done < count; done++)
        greys[done] = grey_of(colours[done]);
}

/* `colours` has a pixel of 32 bits for each place, row after row. */
static bool draw_in_colour(PopplerPage *source, double scale, uint32_t *colours, int width,
                           int height)
{
    int row_bytes = width * (int)sizeof *colours;
    memset(colours, WHITE, (size_t)row_bytes * (size_t)height);
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (uint8_t *)colours, CAIRO_FORMAT_RGB24, width, height, row_bytes);
    bool ready = cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    if (ready) {
        cairo_t *pen = cairo_create(surface);
        cairo_scale(pen, scale, scale);
        poppler_page_render(source, pen);
        cairo_destroy(pen);
        cairo_surface_flush(surface);
    }
    cairo_surface_destroy(surface);
    return ready;
}

struct bitmap pdf_draw(PopplerPage *source, double scale)
{
    double width, height;
    poppler_page_get_size(source, &width, &height);
    width = ceil(width * scale);
    height = ceil(height * scale);
    struct bitmap bitmap = { 0 };
    if (!(fmin(width, height) >= 1 && fmax(width, height) <= BITMAP_SIDE_MAX))
        return bitmap;
    long pixels = (long)width * (long)height;
    /* Cairo's own picture would be filled twice, first with black. */
    uint32_t *colours = malloc((size_t)pixels * sizeof *colours);
    if (colours != NULL && draw_in_colour(source, scale, colours, (int)width, (int)height)) {
        bitmap = bitmap_new((long)width, (long)height);
        turn_grey(colours, bitmap.grey, pixels);
    }
    free(colours);
    return bitmap;
}

static bool has_text(PopplerPage *source)
{
    char *text = poppler_page_get_text(source);
    bool has_any = text != NULL && text[0] != '\0';
    g_free(text);
    return has_any;
}

static void draw_if_there_is_time(struct pdf_page *self)
{
    struct pdf *pdf = self->pdf;
    bool late = seconds_left() < SECONDS_KEPT_FOR_TEXT;
    if (pdf->hurried && seconds_spent() > HURRIED_SECONDS)
        late = true;
    /* A draft needs the picture to tell what is seen, and a scan has nothing else. */
    if (!late || pdf->visible || !has_text(self->source))
        self->bitmap = pdf_draw(self->source, self->scale);
    if (self->bitmap.grey != NULL || pdf->drawing_stopped)
        return;
    pdf->drawing_stopped = true;
    buf_puts(&self->before, "[From here on, pictures are not read and struck-out text is not "
                            "marked: it would take too long.]\n");
}

/* A frame that is a letter of the text, or that has a word in it, is no tick box. A field has its
 * mark already. */
static bool is_tick_box(const struct page *page, struct box frame)
{
    for (size_t i = 0; i < page->word_count; i++) {
        const struct word *word = &page->words[i];
        if (word->text == NULL)
            continue;
        bool meets = box_holds_middle(word->box, frame) || box_holds_middle(frame, word->box);
        if (meets && !word_in(slice_of(word->text), "x ✓ ✔ ✕ ✖ ✗ ✘ × √ ● ■"))
            return false;
    }
    return page_word_beside(page, frame) != NULL;
}

/* What the words and the drawings leave in the bitmap is pictures. */
static void take_drawings(struct pdf_page *self, const struct page *typed)
{
    struct page *page = &self->page;
    struct ticks ticks = drawn_ticks(&self->bitmap, PDF_LETTER, 0, &page->arena);
    for (size_t i = 0; i < ticks.count; i++) {
        if (is_tick_box(page, ticks.items[i].box))
            page_add_tick(page, ticks.items[i].box, ticks.items[i].ticked);
        bitmap_blank(&self->bitmap, ticks.items[i].box, 4);
    }
    drawn_take_rules(&self->bitmap, PDF_LETTER, page);
    for (size_t i = 0; i < typed->word_count; i++)
        bitmap_blank(&self->bitmap, typed->words[i].box, 2);
}

static void copy_words(const struct page *from, struct page *to)
{
    for (size_t i = 0; i < from->word_count; i++)
        page_add(to, from->words[i]);
}

void pdf_write_page(struct pdf *pdf, PopplerPage *source, int number, struct buf *out)
{
    struct pdf_page self = { .pdf = pdf, .source = source, .number = number };
    double width, height;
    poppler_page_get_size(source, &width, &height);
    self.scale = fmin(PIXELS_PER_POINT, sqrt(PIXELS_MAX / fmax(width * height, 1)));
    self.page.width = fmax(width * self.scale, 1);
    self.page.height = fmax(height * self.scale, 1);
    draw_if_there_is_time(&self);
    bool drawn = self.bitmap.grey != NULL;
    pdf_take_words(&self);

    /* Invisible words are among these, so that OCR does not bring them back into a draft. */
    struct page typed = { 0 };
    copy_words(&self.page, &typed);
    copy_words(&self.garbled, &typed);
    if (pdf->visible && drawn) {
        pdf_keep_visible(&self.page, &self.bitmap);
        pdf_keep_visible(&self.garbled, &self.bitmap);
        pdf_doubt_overlaid(&self);
    }
    pdf_mend_garbled(&self);
    pdf_take_annotations(&self);
    if (drawn)
        take_drawings(&self, &typed);

    buf_append(out, buf_slice(&self.before));
    struct buf text = { 0 };
    page_write(&pdf->writer, &self.page, &text);
    pdf->any_text |= text.len > 0;
    buf_append(out, buf_slice(&text));
    if (drawn)
        pdf_read_pictures(&self, &typed, out);
    lines_break(out, 2);
    buf_append(out, buf_slice(&self.after));

    buf_free(&text);
    buf_free(&self.before);
    buf_free(&self.after);
    arena_free(&typed.arena);
    arena_free(&self.garbled.arena);
    arena_free(&self.page.arena);
    free(self.bitmap.grey);
}
