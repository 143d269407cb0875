#include "agents/inside/reader/drawn.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* In shades of grey, of which there are 256. */
enum {
    RULE_CONTRAST = 24,   /* a rule is this much darker than the paper beside it */
    RULE_UNEVENNESS = 60, /* and may fade by this much along its way */
    STROKE_CONTRAST = 45, /* likewise for a stroke through a word */
    STROKE_UNEVENNESS = 6,
};

enum {
    RULES_MAX = 4000,
    RULES_RECENT = 64,           /* that a new row of pixels may belong to */
    SAMPLE_STEP = 8,             /* pixels between the places where a rule is looked for */
    CROSSING_REACHES = 6,        /* the widest thing that a rule is followed through */
    ERASED_REACHES = 5,          /* anything thicker is no rule, and is left in the picture */
    STROKE_FREE_MIN = 4,         /* pixels of a stroke that stand between letters */
    STROKE_HIGHEST_PERCENT = 36, /* how far down a word its stroke may lie */
    STROKE_LOWEST_PERCENT = 66,
    BAR_INK_MIN = 4, /* rows of a digit above a bar through it, and below */
    DETAIL_STEP = 2, /* pixels between the shades that are compared, to step over blurred edges */
};

/* In heights of a letter. */
static const double RULE_THICKEST = 0.25;
static const double RULE_SHORTEST = 2.5;
static const double STROKE_THICKEST = 1.0 / 16; /* beyond two pixels */
/* How much of its length stands free of what crosses it. */
static const double RULE_FREE_SHARE = 1.0 / 3;
static const double STROKE_FREE_SHARE = 1.0 / 6;
/* Writing has this many changes of shade in a letter's square, for each pixel of its side. */
static const double DETAIL_ACROSS = 0.5;
static const double DETAIL_DOWN = 1.0 / 3;

/* The picture as it is, or with rows for columns, so that one search finds lines of both kinds. */
struct view {
    uint8_t *grey;
    long length, count; /* of its rows */
    long along, down;   /* the steps in `grey` */
    long reach;         /* a line is thinner than this */
};

static struct view view_of(const struct bitmap *bitmap, bool sideways, long reach)
{
    if (sideways)
        return (
            struct view){ bitmap->grey, bitmap->height, bitmap->width, bitmap->width, 1, reach };
    return (struct view){ bitmap->grey, bitmap->width, bitmap->height, 1, bitmap->width, reach };
}

static uint8_t *pixel(const struct view *view, long x, long y)
{
    return view->grey + x * view->along + y * view->down;
}

/* The darker of the two sides. `y` is at least `reach` from the edge. */
static int ground_at(const struct view *view, long x, long y)
{
    int above = *pixel(view, x, y - view->reach);
    int below = *pixel(view, x, y + view->reach);
    return above < below ? above : below;
}

static bool is_thin(const struct view *view, long x, long y)
{
    return ground_at(view, x, y) - *pixel(view, x, y) >= RULE_CONTRAST;
}

/* Follows a line from `x`, through whatever crosses it. Gives its last pixel that stands free. */
static long follow(const struct view *view, long x, long y, long step, long *thin)
{
    int lightest = *pixel(view, x, y) + RULE_UNEVENNESS;
    long end = x;
    for (x += step; x >= 0 && x < view->length && labs(x - end) < CROSSING_REACHES * view->reach;
         x += step) {
        int grey = *pixel(view, x, y);
        if (grey > lightest || grey > WHITE - RULE_CONTRAST)
            break;
        if (is_thin(view, x, y)) {
            end = x;
            (*thin)++;
        }
    }
    return end;
}

/* A thick rule is found once for each row of its pixels. */
static void add_run(struct box run, size_t first, struct page *page)
{
    for (size_t i = page->rule_count; i > first && i + RULES_RECENT > page->rule_count; i--) {
        struct box *rule = &page->rules[i - 1];
        if (rule->bottom >= run.top && box_overlap_across(*rule, run) > 0) {
            *rule = box_union(*rule, run);
            return;
        }
    }
    if (page->rule_count < RULES_MAX)
        ARENA_PUSH(&page->arena, page->rules, page->rule_count, run);
}

static void find_rules(const struct view *view, long length_min, struct page *page)
{
    size_t first = page->rule_count;
    for (long y = view->reach; y < view->count - view->reach; y++) {
        for (long x = 0; x < view->length; x += SAMPLE_STEP) {
            if (*pixel(view, x, y) > WHITE - RULE_CONTRAST || !is_thin(view, x, y))
                continue;
            long thin = 1;
            long left = follow(view, x, y, -1, &thin);
            x = follow(view, x, y, 1, &thin);
            if (x - left >= length_min &&
                share((size_t)thin, (size_t)(x - left)) >= RULE_FREE_SHARE)
                add_run((struct box){ (double)left, (double)y, (double)x + 1, (double)y + 1 },
                        first, page);
        }
    }
}

static void erase_rule(const struct view *view, struct box rule)
{
    long above = (long)rule.top - 2;
    long below = (long)rule.bottom + 1;
    if (above < 1 || below + 1 >= view->count || below - above > ERASED_REACHES * view->reach)
        return;
    for (long x = (long)rule.left; x < (long)rule.right; x++) {
        /* A letter that crosses is dark further out too, and the rule's blurred edge is not. */
        uint8_t upper = MAX(*pixel(view, x, above), *pixel(view, x, above - 1));
        uint8_t lower = MAX(*pixel(view, x, below), *pixel(view, x, below + 1));
        uint8_t ground = MIN(upper, lower);
        for (long y = above; y <= below; y++)
            if (*pixel(view, x, y) < ground)
                *pixel(view, x, y) = ground;
    }
}

void drawn_take_rules(struct bitmap *bitmap, long letter, struct page *page)
{
    long reach = (long)(RULE_THICKEST * (double)letter);
    long length_min = (long)(RULE_SHORTEST * (double)letter);
    struct view across = view_of(bitmap, false, reach);
    struct view down = view_of(bitmap, true, reach);
    find_rules(&across, length_min, page);
    size_t across_count = page->rule_count;
    find_rules(&down, length_min, page);
    for (size_t i = 0; i < page->rule_count; i++) {
        struct box rule = page->rules[i];
        erase_rule(i < across_count ? &across : &down, rule);
        if (i >= across_count)
            page->rules[i] = (struct box){ rule.top, rule.left, rule.bottom, rule.right };
    }
}

/* Between letters a stroke stands alone, and is equally dark at each such place. */
static bool is_stroke(const struct view *view, long left, long right, long y)
{
    int lightest = 0;
    for (long x = left; x < right && lightest <= WHITE - STROKE_CONTRAST; x++)
        if (*pixel(view, x, y) > lightest)
            lightest = *pixel(view, x, y);
    if (lightest > WHITE - STROKE_CONTRAST)
        return false;
    size_t alone = 0;
    for (long x = left; x < right; x++) {
        int grey = *pixel(view, x, y);
        if (lightest - grey <= STROKE_UNEVENNESS && ground_at(view, x, y) - grey >= STROKE_CONTRAST)
            alone++;
    }
    return alone >= STROKE_FREE_MIN && share(alone, (size_t)(right - left)) >= STROKE_FREE_SHARE;
}

bool drawn_stroke(const struct bitmap *bitmap, struct box box, bool sideways)
{
    struct area area = bitmap_area(bitmap, box);
    if (sideways)
        area = (struct area){ area.top, area.left, area.bottom, area.right };
    long height = area.bottom - area.top;
    struct view view = view_of(bitmap, sideways, 2 + (long)(STROKE_THICKEST * (double)height));
    long highest = area.top + height * STROKE_HIGHEST_PERCENT / 100;
    long lowest = area.top + height * STROKE_LOWEST_PERCENT / 100;
    for (long y = highest; y <= lowest; y++)
        if (y >= view.reach && y < view.count - view.reach &&
            is_stroke(&view, area.left + 1, area.right - 1, y))
            return true;
    return false;
}

/* How many pixels of a row are darker than `ground`. */
static long ink_in_row(const struct bitmap *bitmap, struct area area, long y, int ground)
{
    long count = 0;
    for (long x = area.left; x < area.right; x++)
        count += ground - bitmap_at(bitmap, x, y) >= STROKE_CONTRAST;
    return count;
}

/* For how many rows the letter goes on, upwards or downwards. */
static long ink_beyond(const struct bitmap *bitmap, struct area area, long y, long step, int ground)
{
    long rows = 0;
    for (y += step; y >= area.top && y < area.bottom; y += step) {
        if (ink_in_row(bitmap, area, y, ground) == 0)
            break;
        rows++;
    }
    return rows;
}

bool drawn_bar(const struct bitmap *bitmap, struct box box)
{
    box.left += 0.5;
    box.right -= 0.5;
    struct area area = bitmap_area(bitmap, box);
    long width = area.right - area.left;
    int ground = 0;
    for (long y = area.top; y < area.bottom; y++)
        ground = MAX(ground, bitmap_at(bitmap, area.left, y));
    for (long y = area.top; y < area.bottom && width > 0; y++) {
        if (ink_in_row(bitmap, area, y, ground) < width)
            continue;
        /* The foot of a 2 and the top of a 7 are bars too, but not in the middle. */
        long above = ink_beyond(bitmap, area, y, -1, ground);
        long below = ink_beyond(bitmap, area, y, 1, ground);
        if (MIN(above, below) >= BAR_INK_MIN && MIN(above, below) * 2 >= MAX(above, below))
            return true;
    }
    return false;
}

/* An edge changes the shade one way, and letters change it both ways, again and again. */
static bool has_detail(const struct bitmap *bitmap, long left, long top, long side, int contrast)
{
    long across = 0;
    long down = 0;
    for (long y = top; y < top + side; y += DETAIL_STEP) {
        const uint8_t *row = bitmap->grey + y * bitmap->width;
        for (long x = left; x < left + side; x += DETAIL_STEP) {
            across += abs(row[x] - row[x - DETAIL_STEP]) >= contrast;
            down += abs(row[x] - row[x - DETAIL_STEP * bitmap->width]) >= contrast;
        }
    }
    return (double)across / (double)side >= DETAIL_ACROSS &&
           (double)down / (double)side >= DETAIL_DOWN;
}

static bool rows_are_white(const struct bitmap *bitmap, long top, long bottom)
{
    for (long y = top; y < bottom; y++)
        if (!bitmap_row_is_white(bitmap, y))
            return false;
    return true;
}

size_t drawn_detail(const struct bitmap *bitmap, long letter, int contrast)
{
    size_t count = 0;
    for (long y = DETAIL_STEP; y + letter <= bitmap->height; y += letter) {
        if (rows_are_white(bitmap, y - DETAIL_STEP, y + letter))
            continue;
        for (long x = DETAIL_STEP; x + letter <= bitmap->width; x += letter)
            count += has_detail(bitmap, x, y, letter, contrast);
    }
    return count;
}
