#include "agents/inside/reader/drawn.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum {
    RULE_CONTRAST = 24,
    RULE_UNEVENNESS = 60,
    RULES_MAX = 4000,
    STROKE_CONTRAST = 45,
    SAMPLE_STEP = 8,
};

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
    for (x += step; x >= 0 && x < view->length && labs(x - end) < 6 * view->reach; x += step) {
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
    for (size_t i = page->rule_count; i > first && i + 64 > page->rule_count; i--) {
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
            if (x - left >= length_min && thin * 3 >= x - left)
                add_run((struct box){ (double)left, (double)y, (double)x + 1, (double)y + 1 },
                        first, page);
        }
    }
}

static void erase_rule(const struct view *view, struct box rule)
{
    long above = (long)rule.top - 2;
    long below = (long)rule.bottom + 1;
    if (above < 1 || below + 1 >= view->count || below - above > 5 * view->reach)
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
    struct view across = view_of(bitmap, false, letter / 4);
    struct view down = view_of(bitmap, true, letter / 4);
    find_rules(&across, letter * 5 / 2, page);
    size_t across_count = page->rule_count;
    find_rules(&down, letter * 5 / 2, page);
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
    long alone = 0;
    for (long x = left; x < right; x++) {
        int grey = *pixel(view, x, y);
        alone += lightest - grey <= 6 && ground_at(view, x, y) - grey >= STROKE_CONTRAST;
    }
    return alone >= 4 && alone * 6 >= right - left;
}

bool drawn_stroke(const struct bitmap *bitmap, struct box box, bool sideways)
{
    struct area area = bitmap_area(bitmap, box);
    if (sideways)
        area = (struct area){ area.top, area.left, area.bottom, area.right };
    long height = area.bottom - area.top;
    struct view view = view_of(bitmap, sideways, 2 + height / 16);
    for (long y = area.top + height * 36 / 100; y <= area.top + height * 66 / 100; y++)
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
        if (MIN(above, below) >= 4 && MIN(above, below) * 2 >= MAX(above, below))
            return true;
    }
    return false;
}

/* An edge changes the shade one way, and letters change it both ways, again and again. */
static bool has_detail(const struct bitmap *bitmap, long left, long top, long side, int contrast)
{
    long across = 0;
    long down = 0;
    for (long y = top; y < top + side; y += 2) {
        const uint8_t *row = bitmap->grey + y * bitmap->width;
        for (long x = left; x < left + side; x += 2) {
            across += abs(row[x] - row[x - 2]) >= contrast;
            down += abs(row[x] - row[x - 2 * bitmap->width]) >= contrast;
        }
    }
    return across * 2 >= side && down * 3 >= side;
}

size_t drawn_detail(const struct bitmap *bitmap, long letter, int contrast)
{
    size_t count = 0;
    for (long y = 2; y + letter <= bitmap->height; y += letter)
        for (long x = 2; x + letter <= bitmap->width; x += letter)
            count += has_detail(bitmap, x, y, letter, contrast);
    return count;
}
