/* Tick boxes and round buttons, in the picture of a page. */
#include <math.h>
#include <stdlib.h>

#include "agents/inside/reader/drawn.h"

enum { FRAME_GREY = 185, TICKS_MAX = 1000, RING_POINTS = 16 };

static bool is_dark(const struct bitmap *bitmap, long x, long y)
{
    return bitmap_at(bitmap, x, y) < FRAME_GREY;
}

/* In percent. */
static long dark_share(const struct bitmap *bitmap, struct area area)
{
    long dark = 0;
    long all = 0;
    for (long y = area.top; y < area.bottom; y++) {
        for (long x = area.left; x < area.right; x++) {
            dark += is_dark(bitmap, x, y);
            all++;
        }
    }
    return all > 0 ? 100 * dark / all : 0;
}

struct search {
    const struct bitmap *bitmap;
    long side_min, side_max, slack;
};

static long edge_length(const struct search *search, long x, long y, bool down)
{
    long length = 0;
    for (; length <= search->side_max; length++) {
        bool dark = false;
        for (long off = -search->slack; off <= search->slack && !dark; off++) {
            if (down)
                dark = is_dark(search->bitmap, x + off, y + length);
            else
                dark = is_dark(search->bitmap, x + length, y + off);
        }
        if (!dark)
            break;
    }
    return length;
}

/* A letter has neighbours, and a table's lines go on. A tick by hand may stick out a little. */
static bool stands_alone(const struct bitmap *bitmap, struct area at)
{
    long room = (at.right - at.left) / 4;
    const struct area around[] = { { at.left - room, at.top, at.left - 1, at.bottom },
                                   { at.right + 1, at.top, at.right + room, at.bottom },
                                   { at.left, at.top - 3, at.right, at.top - 1 },
                                   { at.left, at.bottom + 1, at.right, at.bottom + 3 } };
    for (size_t i = 0; i < COUNT(around); i++)
        if (dark_share(bitmap, around[i]) > 25)
            return false;
    return true;
}

static struct area inset(struct area area, long margin)
{
    return (struct area){ area.left + margin, area.top + margin, area.right - margin,
                          area.bottom - margin };
}

struct shape {
    struct tick tick;
    bool is_round;
    bool doubtful; /* it could as well be a letter, a bullet or a colour in a chart's key */
};

static struct shape shape_in(const struct bitmap *bitmap, struct area area)
{
    struct shape shape = { 0 };
    shape.tick.box = (struct box){ (double)area.left, (double)area.top, (double)area.right,
                                   (double)area.bottom };
    shape.tick.ticked = dark_share(bitmap, inset(area, (area.right - area.left) / 4)) >= 8;
    return shape;
}

/* With its top left corner at the place. */
static bool square_at(const struct search *search, long x, long y, struct shape *shape)
{
    long width = edge_length(search, x, y, false);
    if (width < search->side_min || width > search->side_max)
        return false;
    long height = edge_length(search, x, y, true);
    if (labs(width - height) * 6 > width)
        return false;
    struct area area = { x, y, x + width, y + height };
    if (edge_length(search, area.right - 1, y, true) < height - 1)
        return false;
    if (edge_length(search, x, area.bottom - 1, false) < width - 1)
        return false;
    if (!stands_alone(search->bitmap, area))
        return false;
    *shape = shape_in(search->bitmap, area);
    shape->doubtful = dark_share(search->bitmap, area) > 85;
    return true;
}

/* The outline of a circle, or of a square with blunt corners. */
struct outline {
    double x, y, radius;
    bool is_round;
};

/* Whether it is dark in one of RING_POINTS directions, `beyond` pixels outside the outline. */
static bool is_dark_towards(const struct bitmap *bitmap, struct outline outline, int point,
                            double beyond)
{
    static const double sines[RING_POINTS] = {
        0, 0.383,  0.707,  0.924,  1,  0.924,  0.707,  0.383,
        0, -0.383, -0.707, -0.924, -1, -0.924, -0.707, -0.383
    };
    double down = sines[point];
    double right = sines[(point + RING_POINTS / 4) % RING_POINTS];
    double reach = outline.radius;
    if (!outline.is_round)
        reach *= fmin(1 / fmax(fabs(down), fabs(right)), 1.3);
    reach += beyond;
    return is_dark(bitmap, (long)(outline.x + reach * right), (long)(outline.y + reach * down));
}

static bool is_drawn(const struct search *search, struct outline outline)
{
    const struct bitmap *bitmap = search->bitmap;
    for (int point = 0; point < RING_POINTS; point++) {
        bool inked = is_dark_towards(bitmap, outline, point, -0.5) ||
                     is_dark_towards(bitmap, outline, point, -1.3) ||
                     is_dark_towards(bitmap, outline, point, -2.1 - (double)search->slack);
        if (!inked || is_dark_towards(bitmap, outline, point, 2 + (double)search->slack))
            return false;
    }
    return true;
}

/* With the start of its top row at the place. */
static bool blunt_shape_at(const struct search *search, long x, long y, struct shape *shape)
{
    const struct bitmap *bitmap = search->bitmap;
    long top_length = 0;
    for (; top_length <= search->side_max && is_dark(bitmap, x + top_length, y); top_length++)
        if (is_dark(bitmap, x + top_length, y - 1))
            return false;
    double middle = (double)x + (double)top_length / 2;
    for (long side = search->side_max; side >= search->side_min && side >= top_length; side--) {
        if (!is_dark(bitmap, (long)middle, y + side - 1) || is_dark(bitmap, (long)middle, y + side))
            continue;
        double radius = (double)side / 2;
        struct outline outline = { middle, (double)y + radius, radius, top_length * 5 < side * 3 };
        long left = lround(middle - radius);
        struct area area = { left, y, left + side, y + side };
        if (!is_drawn(search, outline) || !stands_alone(bitmap, area))
            continue;
        *shape = shape_in(bitmap, area);
        shape->is_round = outline.is_round;
        shape->doubtful = true;
        if (!outline.is_round)
            return true;
        /* A chosen button has a solid dot. What is neither that nor empty is a sign, such as ©. */
        long centre = dark_share(bitmap, inset(area, side * 2 / 5));
        shape->tick.ticked = centre > 90;
        return shape->tick.ticked || dark_share(bitmap, inset(area, side / 3)) == 0;
    }
    return false;
}

/* Choices are of one size, stand in a row or a column, and differ in whether they are chosen. */
static bool are_choices(const struct shape *one, const struct shape *other)
{
    if (one->is_round != other->is_round || one->tick.ticked == other->tick.ticked)
        return false;
    struct box box = one->tick.box;
    struct box other_box = other->tick.box;
    double side = box_width(box);
    if (fabs(side - box_width(other_box)) > side / 5)
        return false;
    return fabs(box.top - other_box.top) < side / 3 || fabs(box.left - other_box.left) < side / 3;
}

struct shapes {
    struct shape *items;
    size_t count;
};

static void add_if_new(struct shapes *shapes, struct shape shape, struct arena *arena)
{
    for (size_t i = 0; i < shapes->count; i++)
        if (box_holds_middle(shapes->items[i].tick.box, shape.tick.box))
            return;
    ARENA_PUSH(arena, shapes->items, shapes->count, shape);
}

static struct shapes find_shapes(const struct search *search, struct arena *arena)
{
    const struct bitmap *bitmap = search->bitmap;
    struct shapes shapes = { 0 };
    for (long y = 1; y < bitmap->height && shapes.count < TICKS_MAX; y++) {
        const uint8_t *row = bitmap->grey + y * bitmap->width;
        for (long x = 1; x < bitmap->width; x++) {
            if (row[x] >= FRAME_GREY)
                continue;
            /* The very tip of a corner may be too faint. */
            bool starts_run = row[x - 1] >= FRAME_GREY;
            if (!starts_run && is_dark(bitmap, x, y - 1))
                continue;
            struct shape shape;
            bool found = square_at(search, x, y, &shape);
            if (!found && starts_run)
                found = blunt_shape_at(search, x, y, &shape);
            if (found)
                add_if_new(&shapes, shape, arena);
        }
    }
    return shapes;
}

struct ticks drawn_ticks(const struct bitmap *bitmap, long letter, long slack, struct arena *arena)
{
    struct search search = { bitmap, letter * 3 / 4, letter * 5 / 2, slack };
    struct shapes shapes = find_shapes(&search, arena);
    struct ticks ticks = { 0 };
    for (size_t i = 0; i < shapes.count; i++) {
        bool sure = !shapes.items[i].doubtful;
        for (size_t j = 0; j < shapes.count && !sure; j++)
            sure = are_choices(&shapes.items[i], &shapes.items[j]);
        if (sure)
            ARENA_PUSH(arena, ticks.items, ticks.count, shapes.items[i].tick);
    }
    return ticks;
}
