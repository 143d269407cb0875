/* Tick boxes and round buttons, in the picture of a page. */
#include <math.h>
#include <stdlib.h>

#include "agents/inside/reader/drawn.h"

enum {
    FRAME_GREY = 185, /* a frame is darker than this, where white is 255 */
    TICKS_MAX = 1000,
    RING_POINTS = 16, /* at which an outline is looked for */
    CLEAR_ROWS = 3,   /* of pixels above a box and below it, which must be nearly empty */
};

/* How much of an area is dark, in percent. */
enum {
    CLEAR_PERCENT = 25,  /* at most, around a box */
    TICKED_PERCENT = 8,  /* at least, in the middle of a ticked box */
    FILLED_PERCENT = 85, /* of a box that is filled in */
    DOT_PERCENT = 90,    /* in the centre of a chosen button */
};

/* The side of a box, in heights of a letter. */
static const double SIDE_MIN = 0.75;
static const double SIDE_MAX = 2.5;

/* In lengths of a box's side. */
static const double MARGIN = 0.25;          /* that is clear beside it, and is left out within it */
static const double SQUARE_SLACK = 1.0 / 6; /* between its width and its height */
static const double ROUND_TOP_MAX = 0.6;    /* a circle's top row of pixels is shorter */
static const double DOT_MARGIN = 0.4;       /* from a button's edge to the centre of its dot */
static const double RING_MARGIN = 1.0 / 3;  /* and to where an empty one has no ink */
static const double SIZE_SLACK = 0.2;       /* between the boxes of one question */
static const double LINE_SLACK = 1.0 / 3;   /* between boxes in one row or column */

/* A blunt corner is this many radii from the middle. A sharp one would be 1.41. */
static const double BLUNT_CORNER = 1.3;
/* In pixels: an outline has ink at one of three depths, and none a little way outside. */
static const double INK_SHALLOW = 0.5;
static const double INK_MIDDLE = 1.3;
static const double INK_DEEP = 2.1;
static const double CLEAR_OUTSIDE = 2;

static long part_of(long length, double part)
{
    return (long)((double)length * part);
}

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

/* Whether an edge from the place has ink `along` pixels further on. */
static inline bool edge_has_ink(const struct search *search, long x, long y, bool down, long along)
{
    for (long off = -search->slack; off <= search->slack; off++) {
        if (down && is_dark(search->bitmap, x + off, y + along))
            return true;
        if (!down && is_dark(search->bitmap, x + along, y + off))
            return true;
    }
    return false;
}

static long edge_length(const struct search *search, long x, long y, bool down)
{
    long length = 0;
    while (length <= search->side_max && edge_has_ink(search, x, y, down, length))
        length++;
    return length;
}

/* A letter has neighbours, and a table's lines go on. A tick by hand may stick out a little. */
static bool stands_alone(const struct bitmap *bitmap, struct area at)
{
    long room = part_of(at.right - at.left, MARGIN);
    const struct area around[] = { { at.left - room, at.top, at.left - 1, at.bottom },
                                   { at.right + 1, at.top, at.right + room, at.bottom },
                                   { at.left, at.top - CLEAR_ROWS, at.right, at.top - 1 },
                                   { at.left, at.bottom + 1, at.right, at.bottom + CLEAR_ROWS } };
    for (size_t i = 0; i < COUNT(around); i++)
        if (dark_share(bitmap, around[i]) > CLEAR_PERCENT)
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
    struct area middle = inset(area, part_of(area.right - area.left, MARGIN));
    shape.tick.ticked = dark_share(bitmap, middle) >= TICKED_PERCENT;
    return shape;
}

/* With its top left corner at the place. */
static bool square_at(const struct search *search, long x, long y, struct shape *shape)
{
    /* Most places are within letters, and one look at where the shortest side would end tells. */
    if (!edge_has_ink(search, x, y, false, search->side_min - 1))
        return false;
    long width = edge_length(search, x, y, false);
    if (width < search->side_min || width > search->side_max)
        return false;
    long height = edge_length(search, x, y, true);
    if (labs(width - height) > part_of(width, SQUARE_SLACK))
        return false;
    struct area area = { x, y, x + width, y + height };
    if (edge_length(search, area.right - 1, y, true) < height - 1)
        return false;
    if (edge_length(search, x, area.bottom - 1, false) < width - 1)
        return false;
    if (!stands_alone(search->bitmap, area))
        return false;
    *shape = shape_in(search->bitmap, area);
    shape->doubtful = dark_share(search->bitmap, area) > FILLED_PERCENT;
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
        reach *= fmin(1 / fmax(fabs(down), fabs(right)), BLUNT_CORNER);
    reach += beyond;
    return is_dark(bitmap, (long)(outline.x + reach * right), (long)(outline.y + reach * down));
}

static bool is_drawn(const struct search *search, struct outline outline)
{
    const struct bitmap *bitmap = search->bitmap;
    for (int point = 0; point < RING_POINTS; point++) {
        bool inked = is_dark_towards(bitmap, outline, point, -INK_SHALLOW) ||
                     is_dark_towards(bitmap, outline, point, -INK_MIDDLE) ||
                     is_dark_towards(bitmap, outline, point, -INK_DEEP - (double)search->slack);
        if (!inked ||
            is_dark_towards(bitmap, outline, point, CLEAR_OUTSIDE + (double)search->slack))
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
        bool is_round = (double)top_length / (double)side < ROUND_TOP_MAX;
        struct outline outline = { middle, (double)y + radius, radius, is_round };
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
        long centre = dark_share(bitmap, inset(area, part_of(side, DOT_MARGIN)));
        shape->tick.ticked = centre > DOT_PERCENT;
        return shape->tick.ticked ||
               dark_share(bitmap, inset(area, part_of(side, RING_MARGIN))) == 0;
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
    if (fabs(side - box_width(other_box)) > SIZE_SLACK * side)
        return false;
    bool in_a_row = fabs(box.top - other_box.top) < LINE_SLACK * side;
    bool in_a_column = fabs(box.left - other_box.left) < LINE_SLACK * side;
    return in_a_row || in_a_column;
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
        if (bitmap_row_is_white(bitmap, y))
            continue;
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
    struct search search = { bitmap, part_of(letter, SIDE_MIN), part_of(letter, SIDE_MAX), slack };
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
