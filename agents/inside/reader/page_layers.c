/* Takes a page apart by the way that its words run, and sets its watermark aside. */
#include <math.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/page_lines.h"
#include "base/utf8.h"

enum { WATERMARK = TURNS, LAYERS };

/* In heights of the page's usual word. A watermark that lies over a word is at least the first,
 * and the rest of it at least the second. */
static const double WATERMARK_SIZE = 2;
static const double HUGE_SIZE = 3;
/* A watermark is this many times as high as a word beneath it. */
static const double WATERMARK_OVER_WORD = 2.5;
/* Its other letters are at least this much of that height, and half as wide as they are high. */
static const double WATERMARK_LIKENESS = 0.75;
static const double HEIGHT_PER_WIDTH = 2;
/* Pitches are measured in heights, so no word may be flat. In pixels. */
static const double HEIGHT_MIN = 0.1;
/* How high other fonts are, in widths of a letter of Courier in the same size. */
static const double COURIER_HEIGHT = 1.54;
/* That is this many times Courier's own box, unless its letters are spaced out. */
static const double COURIER_GROWTH_MAX = 1.18;

/* The words of one page that run the same way, turned upright. */
struct layer {
    struct word *words;
    size_t count;
};

static void write_layer(struct page_writer *writer, const struct page *page, struct layer layer,
                        int turns, struct buf *out)
{
    struct arena arena = { 0 };
    struct sheet sheet = { .writer = writer, .out = out, .arena = &arena };
    sheet.width = turns % 2 == 0 ? page->width : page->height;
    for (size_t i = 0; i < page->rule_count; i++) {
        struct box rule = box_upright(page->rules[i], turns, page);
        if (box_width(rule) > box_height(rule))
            ARENA_PUSH(&arena, sheet.across, sheet.across_count, rule);
        else
            ARENA_PUSH(&arena, sheet.down, sheet.down_count, rule);
    }
    lines_break(out, 2);
    lines_write(&sheet, lines_of(&sheet, layer.words, layer.count));
    arena_free(&arena);
}

/* Large letters that lie over small words, as "COPY" does, would get into their rows. */
static bool is_watermark(const struct page *page, const struct word *word, double usual_height)
{
    if (fmin(box_height(word->box), box_width(word->box)) < WATERMARK_SIZE * usual_height)
        return false;
    for (size_t i = 0; i < page->word_count; i++) {
        const struct word *other = &page->words[i];
        if (box_height(other->box) * WATERMARK_OVER_WORD < box_height(word->box) &&
            box_holds_middle(word->box, other->box))
            return true;
    }
    return false;
}

/* The least height of a watermark's letters, not all of which need lie over a word. */
static double watermark_height(const struct page *page, double usual_height)
{
    double least = INFINITY;
    for (size_t i = 0; i < page->word_count; i++)
        if (is_watermark(page, &page->words[i], usual_height))
            least = fmin(least, box_height(page->words[i].box));
    return least;
}

static double usual_height_of(const struct page *page)
{
    double average = 0;
    for (size_t i = 0; i < page->word_count; i++) {
        struct box box = box_upright(page->words[i].box, page->words[i].turns, page);
        average += box_height(box) / (double)page->word_count;
    }
    return average;
}

static struct word upright(struct word word, const struct page *page)
{
    word.box = box_upright(word.box, word.turns, page);
    word.box.bottom = fmax(word.box.bottom, word.box.top + HEIGHT_MIN);
    /* Or close lines in Courier would seem as far apart as rows. */
    if (word.typewritten) {
        double letter = box_width(word.box) / (double)utf8_count(slice_of(word.text));
        double height = fmin(COURIER_HEIGHT * letter, COURIER_GROWTH_MAX * box_height(word.box));
        word.box.top = fmin(word.box.top, word.box.bottom - height);
    }
    return word;
}

/* Gives the `turns` of the layer with most words. */
static int sort_into_layers(struct page *page, struct layer layers[static LAYERS])
{
    double usual_height = usual_height_of(page);
    double huge =
        fmax(WATERMARK_LIKENESS * watermark_height(page, usual_height), HUGE_SIZE * usual_height);
    int most = 0;
    for (size_t i = 0; i < page->word_count; i++) {
        const struct word *word = &page->words[i];
        double size = fmin(box_height(word->box), HEIGHT_PER_WIDTH * box_width(word->box));
        int at = word->turns;
        if (size >= huge || is_watermark(page, word, usual_height))
            at = WATERMARK;
        ARENA_PUSH(&page->arena, layers[at].words, layers[at].count, upright(*word, page));
        if (at != WATERMARK && layers[at].count > layers[most].count)
            most = at;
    }
    return most;
}

void page_write(struct page_writer *writer, struct page *page, struct buf *out)
{
    struct layer layers[LAYERS] = { 0 };
    page_sweep(page);
    if (page->word_count == 0)
        return;
    writer->table_overleaf = writer->table_on_page;
    writer->table_on_page = false;
    int most = sort_into_layers(page, layers);
    if (layers[most].count > 0)
        write_layer(writer, page, layers[most], most, out);
    for (int at = 0; at < LAYERS; at++)
        if (at != most && layers[at].count > 0)
            write_layer(writer, page, layers[at], at % TURNS, out);
}
