/* A picture of a page in 256 greys, from 0 for black. It travels between programs as PGM. */
#ifndef AGENTS_READER_BITMAP_H
#define AGENTS_READER_BITMAP_H

#include "agents/inside/reader/page.h"

enum { WHITE = 255, BITMAP_SIDE_MAX = 30000 };

struct bitmap {
    uint8_t *grey; /* row after row; the caller frees it */
    long width, height;
};

/* A box in whole pixels. `right` and `bottom` are just outside it. */
struct area {
    long left, top, right, bottom;
};

struct bitmap bitmap_new(long width, long height);
MUST_CHECK bool bitmap_parse(struct bitmap *bitmap, const struct buf *pgm);
void bitmap_write(const struct bitmap *bitmap, struct buf *pgm);
/* Turns it as box_upright() turns a box. */
void bitmap_turn_back(struct bitmap *bitmap, int turns);
/* The part of the box that is in the picture. */
struct area bitmap_area(const struct bitmap *bitmap, struct box box);
/* Many rows of a page are, and this is much quicker than a look at each pixel. */
bool bitmap_row_is_white(const struct bitmap *bitmap, long y);
/* Paints over the box, and `margin` around it, in the commonest grey there. */
void bitmap_blank(struct bitmap *bitmap, struct box box, double margin);
void bitmap_whiten(struct bitmap *bitmap, struct box box, double margin);

/* White, outside the picture. */
static inline int bitmap_at(const struct bitmap *bitmap, long x, long y)
{
    if (x < 0 || y < 0 || x >= bitmap->width || y >= bitmap->height)
        return WHITE;
    return bitmap->grey[y * bitmap->width + x];
}

#endif
