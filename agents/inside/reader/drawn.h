/* What is drawn on a page besides its words: rules, tick boxes, strokes through words, and
 * pictures. It is found in the page's picture, so it does not matter how it was made. */
#ifndef AGENTS_READER_DRAWN_H
#define AGENTS_READER_DRAWN_H

#include "agents/inside/reader/bitmap.h"

struct tick {
    struct box box;
    bool ticked;
};

struct ticks {
    struct tick *items;
    size_t count;
};

/* In both, `letter` is the height of ordinary print. This adds to the page's rules, and erases them
 * from the picture, except where letters cross them. */
void drawn_take_rules(struct bitmap *bitmap, long letter, struct page *page);
/* Boxes and buttons of about a letter's size, whose outlines may be `slack` pixels off. */
struct ticks drawn_ticks(const struct bitmap *bitmap, long letter, long slack, struct arena *arena);
/* Whether one even stroke runs through the middle of the box from end to end. */
bool drawn_stroke(const struct bitmap *bitmap, struct box box, bool sideways);
/* The same for a single upright letter, which has too few gaps to tell whether a stroke is even. */
bool drawn_bar(const struct bitmap *bitmap, struct box box);
/* How many squares of a letter's size have a fine pattern with at least this contrast. */
size_t drawn_detail(const struct bitmap *bitmap, long letter, int contrast);

#endif
