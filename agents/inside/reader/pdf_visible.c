/* A word is visible if the drawn page shows something in its box. That one test catches white on
 * white, invisible ink, and text under a black bar or outside the page. */
#include <glib.h>
#include <gumbo.h>
#include <string.h>

#include "agents/inside/reader/html_invisible.h"
#include "agents/inside/reader/pdf.h"

#define PIXELS_PER_POINT 2.0 /* -r 144 */
enum { CONTRAST_MIN = 40, LETTER_PIXELS_MIN = 5 };

struct bitmap {
    const uint8_t *grey;
    long width, height;
};

struct box {
    long left, top, right, bottom;
};

static bool bitmap_parse(struct bitmap *bitmap, const struct buf *pgm)
{
    if (!slice_starts(buf_slice(pgm), "P5"))
        return false;
    char *end;
    bitmap->width = strtol(pgm->ptr + 2, &end, 10);
    bitmap->height = strtol(end, NULL, 10);
    if (bitmap->width <= 0 || bitmap->height <= 0 ||
        bitmap->height > (long)pgm->len / bitmap->width)
        return false;
    bitmap->grey = (const uint8_t *)pgm->ptr + pgm->len - bitmap->width * bitmap->height;
    return true;
}

static long pixel_of(const GumboNode *word, const char *edge, long size)
{
    double pixel = g_ascii_strtod(html_attribute(word, edge), NULL) * PIXELS_PER_POINT;
    return pixel > 0 ? (long)MIN(pixel + 0.5, (double)size) : 0;
}

/* Ink changes the shade along a row and also down a column; a rule or a bar's edge does only one.
 * A blank stretch wider than a letter means that a part of the word is invisible. */
static bool leaves_mark(const struct bitmap *bitmap, struct box box, bool long_word)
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
            across |= abs(pixel[0] - pixel[-1]) >= CONTRAST_MIN;
            down |= abs(pixel[0] - pixel[-bitmap->width]) >= CONTRAST_MIN;
        }
        blank = across ? 0 : blank + 1;
        any_across |= across;
    }
    return any_across && down && blank <= blank_max;
}

struct sieve {
    struct bitmap bitmap;
    struct buf kept;
    long line_bottom;
    bool any_invisible;
};

static void sift(struct sieve *sieve, const GumboNode *node)
{
    const GumboVector *children = &node->v.element.children;
    const GumboNode *text = children->length > 0 ? children->data[0] : NULL;
    if (html_attribute(node, "xmin")[0] == '\0' || text == NULL || text->type != GUMBO_NODE_TEXT) {
        for (unsigned i = 0; i < children->length; i++)
            if (((const GumboNode *)children->data[i])->type == GUMBO_NODE_ELEMENT)
                sift(sieve, children->data[i]);
        return;
    }
    const struct bitmap *bitmap = &sieve->bitmap;
    struct box box = { pixel_of(node, "xmin", bitmap->width),
                       pixel_of(node, "ymin", bitmap->height),
                       pixel_of(node, "xmax", bitmap->width),
                       pixel_of(node, "ymax", bitmap->height) };
    if (!leaves_mark(bitmap, box, g_utf8_strlen(text->v.text.text, -1) > 2)) {
        sieve->any_invisible = true;
        return;
    }
    if (labs(box.bottom - sieve->line_bottom) * 2 > box.bottom - box.top)
        lines_break(&sieve->kept, 1);
    sieve->line_bottom = box.bottom;
    buf_printf(&sieve->kept, "%s ", text->v.text.text);
}

bool pdf_keep_visible(int pdf, int page, struct buf *text, struct result *result)
{
    struct buf image = { 0 }, words = { 0 };
    struct sieve sieve = { 0 };
    bool ok =
        pdf_run(pdf, "pdftoppm -cropbox -gray -r 144 -", page, &image, result) &&
        pdf_run(pdf, "pdftotext -cropbox -layout -bbox -enc UTF-8 - -", page, &words, result) &&
        (bitmap_parse(&sieve.bitmap, &image) ||
         give_up(result, DAMAGED, "a page could not be drawn"));
    if (ok) {
        GumboOutput *tree = gumbo_parse(buf_text(&words));
        sift(&sieve, tree->root);
        gumbo_destroy_output(&kGumboDefaultOptions, tree);
    }
    if (sieve.any_invisible) {
        buf_truncate(text, 0);
        buf_append(text, buf_slice(&sieve.kept));
    }
    buf_free(&sieve.kept);
    buf_free(&image);
    buf_free(&words);
    return ok;
}
