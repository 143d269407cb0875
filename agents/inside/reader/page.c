#include "agents/inside/reader/page.h"

#include <math.h>

void page_add(struct page *page, struct word word)
{
    ARENA_PUSH(&page->arena, page->words, page->word_count, word);
}

void page_sweep(struct page *page)
{
    struct word *words = page->words;
    size_t count = page->word_count;
    page->words = NULL;
    page->word_count = 0;
    for (size_t i = 0; i < count; i++)
        if (words[i].text != NULL)
            page_add(page, words[i]);
}

const struct word *page_word_beside(const struct page *page, struct box box)
{
    const struct word *label = NULL;
    double nearest = 12 * box_height(box);
    for (size_t i = 0; i < page->word_count; i++) {
        const struct word *word = &page->words[i];
        double shared = fmin(word->box.bottom, box.bottom) - fmax(word->box.top, box.top);
        double lower = fmin(box_height(word->box), box_height(box));
        double distance = -box_overlap_across(word->box, box) - shared;
        if (word->text != NULL && shared > 0.4 * lower && distance < nearest) {
            label = word;
            nearest = distance;
        }
    }
    return label;
}

void page_add_tick(struct page *page, struct box box, bool ticked)
{
    for (size_t i = 0; i < page->word_count; i++) {
        struct word *word = &page->words[i];
        bool fits = box_width(word->box) < 1.5 * box_height(box);
        if (fits && box_holds_middle(box, word->box))
            word->text = NULL;
    }
    struct word tick = { .text = ticked ? TICKED : NOT_TICKED, .box = box };
    const struct word *label = page_word_beside(page, box);
    if (label == NULL)
        label = &tick;
    tick.turns = label->turns;
    if (label->turns % 2 == 0) {
        tick.box.top = label->box.top;
        tick.box.bottom = label->box.bottom;
    }
    page_add(page, tick);
}

double box_width(struct box box)
{
    return box.right - box.left;
}

double box_height(struct box box)
{
    return box.bottom - box.top;
}

struct box box_union(struct box one, struct box other)
{
    return (struct box){ fmin(one.left, other.left), fmin(one.top, other.top),
                         fmax(one.right, other.right), fmax(one.bottom, other.bottom) };
}

double box_overlap_across(struct box one, struct box other)
{
    return fmin(one.right, other.right) - fmax(one.left, other.left);
}

bool box_holds_middle(struct box outer, struct box inner)
{
    double x = (inner.left + inner.right) / 2;
    double y = (inner.top + inner.bottom) / 2;
    return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

struct box box_upright(struct box box, int turns, const struct page *page)
{
    for (int turn = 0; turn < turns; turn++) {
        double width = turn % 2 == 0 ? page->width : page->height;
        box = (struct box){ box.top, width - box.right, box.bottom, width - box.left };
    }
    return box;
}
