#include "agents/inside/reader/page.h"

#include <math.h>

/* A tick box's label is within this many times the box's size. */
static const double LABEL_REACH = 12;
/* Two boxes are on one line if they share this much of the lower one's height. */
static const double SAME_LINE_SHARE = 0.4;
/* A mark in a tick box is no longer than this many times the box's height. */
static const double MARK_LENGTH = 1.5;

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

const struct word *page_word_beside(const struct page *page, struct box place)
{
    const struct word *label = NULL;
    double nearest = LABEL_REACH * fmin(box_height(place), box_width(place));
    for (size_t i = 0; i < page->word_count; i++) {
        const struct word *word = &page->words[i];
        struct box own = box_upright(word->box, word->turns, page);
        struct box box = box_upright(place, word->turns, page);
        double shared = fmin(own.bottom, box.bottom) - fmax(own.top, box.top);
        double lower = fmin(box_height(own), box_height(box));
        double distance = -box_overlap_across(own, box) - shared;
        if (word->text != NULL && shared > SAME_LINE_SHARE * lower && distance < nearest) {
            label = word;
            nearest = distance;
        }
    }
    return label;
}

int page_turns(const struct page *page)
{
    size_t counts[TURNS] = { 0 };
    int most = 0;
    for (size_t i = 0; i < page->word_count; i++) {
        int turns = page->words[i].turns;
        counts[turns]++;
        if (counts[turns] > counts[most])
            most = turns;
    }
    return most;
}

void page_add_tick(struct page *page, struct box box, bool ticked)
{
    for (size_t i = 0; i < page->word_count; i++) {
        struct word *word = &page->words[i];
        double length = box_width(box_upright(word->box, word->turns, page));
        bool fits = length < MARK_LENGTH * box_height(box);
        if (fits && box_holds_middle(box, word->box))
            word->text = NULL;
    }
    struct word tick = { .text = ticked ? TICKED : NOT_TICKED, .box = box };
    tick.turns = page_turns(page);
    const struct word *label = page_word_beside(page, box);
    if (label == NULL)
        label = &tick;
    tick.turns = label->turns;
    if (label->turns % 2 == 0) {
        tick.box.top = label->box.top;
        tick.box.bottom = label->box.bottom;
    } else {
        tick.box.left = label->box.left;
        tick.box.right = label->box.right;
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
