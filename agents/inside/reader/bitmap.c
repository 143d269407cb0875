#include "agents/inside/reader/bitmap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct bitmap bitmap_new(long width, long height)
{
    return (struct bitmap){ xcalloc((size_t)height, (size_t)width), width, height };
}

bool bitmap_parse(struct bitmap *bitmap, const struct buf *pgm)
{
    if (!slice_starts(buf_slice(pgm), "P5"))
        return false;
    const char *sizes = pgm->ptr + 2;
    if (slice_starts(buf_slice(pgm), "P5\n#")) /* Leptonica signs its work */
        sizes = strchrnul(sizes + 1, '\n');
    char *end;
    long width = strtol(sizes, &end, 10);
    long height = strtol(end, NULL, 10);
    if (width <= 0 || height <= 0 || height > (long)pgm->len / width)
        return false;
    *bitmap = bitmap_new(width, height);
    memcpy(bitmap->grey, pgm->ptr + pgm->len - width * height, (size_t)(width * height));
    return true;
}

void bitmap_write(const struct bitmap *bitmap, struct buf *pgm)
{
    size_t size = (size_t)(bitmap->width * bitmap->height);
    buf_printf(pgm, "P5\n%ld %ld\n255\n", bitmap->width, bitmap->height);
    buf_append(pgm, (struct slice){ (const char *)bitmap->grey, size });
}

void bitmap_turn_back(struct bitmap *bitmap, int turns)
{
    for (; turns > 0; turns--) {
        struct bitmap turned = bitmap_new(bitmap->height, bitmap->width);
        for (long y = 0; y < turned.height; y++)
            for (long x = 0; x < turned.width; x++)
                turned.grey[y * turned.width + x] = bitmap->grey[(x + 1) * bitmap->width - 1 - y];
        free(bitmap->grey);
        *bitmap = turned;
    }
}

bool bitmap_row_is_white(const struct bitmap *bitmap, long y)
{
    const uint8_t *row = bitmap->grey + y * bitmap->width;
    bool each_like_the_next = memcmp(row, row + 1, (size_t)bitmap->width - 1) == 0;
    return each_like_the_next && row[0] == WHITE;
}

static long within(double place, long size)
{
    return lround(fmin(fmax(place, 0), (double)size));
}

struct area bitmap_area(const struct bitmap *bitmap, struct box box)
{
    return (struct area){ within(box.left, bitmap->width), within(box.top, bitmap->height),
                          within(box.right, bitmap->width), within(box.bottom, bitmap->height) };
}

static struct area area_around(const struct bitmap *bitmap, struct box box, double margin)
{
    struct box wider = { box.left - margin, box.top - margin, box.right + margin,
                         box.bottom + margin };
    return bitmap_area(bitmap, wider);
}

static void paint(struct bitmap *bitmap, struct area area, int grey)
{
    if (area.right <= area.left)
        return;
    for (long y = area.top; y < area.bottom; y++)
        memset(bitmap->grey + y * bitmap->width + area.left, grey,
               (size_t)(area.right - area.left));
}

void bitmap_whiten(struct bitmap *bitmap, struct box box, double margin)
{
    paint(bitmap, area_around(bitmap, box, margin), WHITE);
}

void bitmap_blank(struct bitmap *bitmap, struct box box, double margin)
{
    struct area area = area_around(bitmap, box, margin);
    size_t counts[WHITE + 1] = { 0 };
    size_t all = 0;
    for (long y = area.top; y < area.bottom; y += 2) {
        for (long x = area.left; x < area.right; x += 2) {
            counts[bitmap->grey[y * bitmap->width + x]]++;
            all++;
        }
    }
    int commonest = WHITE;
    bool mostly_white = 2 * counts[WHITE] >= all; /* then no other grey can be commoner */
    for (int grey = 0; grey < WHITE && !mostly_white; grey++)
        if (counts[grey] > counts[commonest])
            commonest = grey;
    paint(bitmap, area, commonest);
}
