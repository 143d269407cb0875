/* A column is a strip that phrases fill and that has a free strip on each side. Alignment does not
 * matter then. A merged cell lies over a free strip, so such phrases are left out at first. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/page_table.h"

enum {
    STRIPS = 2048,        /* that the page's width is cut into */
    GUTTER_LINES_MIN = 3, /* that leave a gutter free, and they must be most of the lines */
};

/* A valley between two columns has at most this much of the text of each. */
static const double VALLEY_SHARE = 2.0 / 3;
/* A box is in a column if this much of the narrower of the two overlaps the other. */
static const double OVERLAP_SHARE = 0.4;
/* A table is a grid if it has this many rules down for each column. */
static const double GRID_SHARE = 0.5;

/* For each thin strip of the page, how many lines have a phrase there, and how many a gap. */
struct profile {
    double width;
    int filled[STRIPS], free[STRIPS];
};

static int strip_at(const struct profile *profile, double x)
{
    return (int)fmin(fmax(x / profile->width * STRIPS, 0), STRIPS - 1);
}

static void profile_add(struct profile *profile, const struct line *line)
{
    int at = strip_at(profile, line->box.left);
    for (size_t i = 0; i < line->count; i++) {
        for (; at < strip_at(profile, line->phrases[i].box.left); at++)
            profile->free[at]++;
        for (; at < strip_at(profile, line->phrases[i].box.right); at++)
            profile->filled[at]++;
    }
}

/* Whether the box lies over a valley, with much more text on both sides. */
static bool spans_columns(const struct profile *profile, struct box box)
{
    int peak = 0;
    int valley = 0; /* the lowest since a peak, or 0 */
    for (int at = strip_at(profile, box.left); at < strip_at(profile, box.right); at++) {
        int filled = profile->filled[at];
        if (valley > 0 && valley <= VALLEY_SHARE * filled)
            return true;
        bool low = filled <= VALLEY_SHARE * peak && profile->free[at] >= filled;
        if (low && (valley == 0 || filled < valley))
            valley = filled;
        if (filled > peak)
            peak = filled;
    }
    return false;
}

/* Whether a rule that parts other rows would run through the box. */
static bool spans_a_rule(const struct table *table, struct box box)
{
    double margin = box_height(box) / 2;
    for (size_t i = 0; i < table->sheet->down_count; i++) {
        struct box rule = table->sheet->down[i];
        bool within = rule.left > box.left + margin && rule.right < box.right - margin;
        bool beside = rule.bottom > table->lines.items[0].base &&
                      rule.top < table->lines.items[table->lines.count - 1].base;
        if (within && beside)
            return true;
    }
    return false;
}

static int by_left(const void *one, const void *other)
{
    const struct box *a = one, *b = other;
    return (a->left > b->left) - (a->left < b->left);
}

static struct columns filled_strips(const struct table *table)
{
    struct profile profile = { .width = table->sheet->width };
    for (size_t i = 0; i < table->lines.count; i++)
        profile_add(&profile, &table->lines.items[i]);
    struct box *boxes = NULL;
    size_t count = 0;
    for (size_t i = 0; i < table->lines.count; i++) {
        const struct line *line = &table->lines.items[i];
        for (size_t j = 0; j < line->count; j++) {
            struct box box = line->phrases[j].box;
            if (!spans_columns(&profile, box) && !spans_a_rule(table, box))
                ARENA_PUSH(table->sheet->arena, boxes, count, box);
        }
    }
    if (count == 0)
        return (struct columns){ { table->lines.items[0].box }, 1 };
    qsort(boxes, count, sizeof *boxes, by_left);
    struct columns columns = { { boxes[0] }, 1 };
    for (size_t i = 1; i < count; i++) {
        struct box *last = &columns.items[columns.count - 1];
        if (boxes[i].left < last->right || columns.count == PAGE_COLUMNS_MAX) {
            *last = box_union(*last, boxes[i]);
        } else {
            columns.items[columns.count] = boxes[i];
            columns.count++;
        }
    }
    return columns;
}

/* The gap that the line has at `x` between two phrases within `column`, or else an empty box. */
static struct box gap_within(const struct line *line, struct box column, double x)
{
    for (size_t i = 1; i < line->count; i++) {
        struct box before = line->phrases[i - 1].box;
        struct box after = line->phrases[i].box;
        bool within = before.left >= column.left && after.right <= column.right;
        if (within && before.right < x && after.left > x)
            return (struct box){ .left = before.right, .right = after.left };
    }
    return (struct box){ 0 };
}

/* Narrows `gap` to what most lines leave free. False if they do not. */
static bool is_a_gutter(struct lines lines, struct box column, struct box *gap)
{
    double x = gap->right - 1;
    size_t parted = 0;
    for (size_t i = 0; i < lines.count; i++) {
        struct box own = gap_within(&lines.items[i], column, x);
        if (box_width(own) == 0)
            continue;
        gap->left = fmax(gap->left, own.left);
        gap->right = fmin(gap->right, own.right);
        parted++;
    }
    return parted >= GUTTER_LINES_MIN && parted * 2 > lines.count;
}

static bool find_gutter(struct lines lines, struct box column, struct box *gap)
{
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        for (size_t j = 1; j < line->count; j++) {
            *gap = gap_within(line, column, line->phrases[j].box.left - 1);
            if (box_width(*gap) > 0 && is_a_gutter(lines, column, gap))
                return true;
        }
    }
    return false;
}

/* A few headings or remarks may each reach halfway over a gutter, and so join two columns. */
static void part_strips(struct table *table)
{
    struct columns *columns = &table->columns;
    for (size_t i = 0; i < columns->count && columns->count < PAGE_COLUMNS_MAX;) {
        struct box *strip = &columns->items[i];
        struct box gap;
        if (!find_gutter(table->lines, *strip, &gap)) {
            i++;
            continue;
        }
        memmove(strip + 1, strip, (columns->count - i) * sizeof *strip);
        columns->count++;
        strip[0].right = gap.left;
        strip[1].left = gap.right;
    }
}

size_t column_of(const struct columns *columns, struct box box)
{
    size_t best = 0;
    for (size_t i = 0; i < columns->count; i++) {
        double overlap = box_overlap_across(columns->items[i], box);
        if (overlap >= OVERLAP_SHARE * fmin(box_width(box), box_width(columns->items[i])))
            return i;
        if (overlap > box_overlap_across(columns->items[best], box))
            best = i;
    }
    return best;
}

/* What a line has in one column. */
struct use {
    bool any, figure;
};

static struct use use_of(const struct columns *columns, const struct line *line, size_t column)
{
    struct use use = { 0 };
    for (size_t i = 0; i < line->count; i++) {
        if (column_of(columns, line->phrases[i].box) != column)
            continue;
        use.any = true;
        if (text_is_figure(line->phrases[i].words[0].text))
            use.figure = true;
    }
    return use;
}

/* A heading that is set apart from its figures makes a strip of its own, and so does an indent.
 * Two strips of figures stay two, even if no row has both: they are money in and money out. */
static bool are_one_column(const struct table *table, size_t column, bool in_grid)
{
    const struct columns *columns = &table->columns;
    bool figures_left = false;
    bool figures_right = false;
    struct use left_above = { 0 };
    struct use right_above = { 0 };
    for (size_t i = 0; i < table->lines.count; i++) {
        const struct line *line = &table->lines.items[i];
        struct use left = use_of(columns, line, column);
        struct use right = use_of(columns, line, column + 1);
        if (left.any && right.any)
            return false;
        bool zigzag = (left.any && right_above.any) || (right.any && left_above.any);
        if (zigzag && lines_interleave(table->lines, i))
            return false; /* they stand side by side, half a line off */
        if (rule_parts(table->sheet, line, columns->items[column].right,
                       columns->items[column + 1].left))
            return false;
        if (left.figure)
            figures_left = true;
        if (right.figure)
            figures_right = true;
        left_above = left;
        right_above = right;
    }
    return in_grid || !figures_left || !figures_right;
}

static bool is_grid(const struct table *table)
{
    const struct line *middle = &table->lines.items[table->lines.count / 2];
    const struct box *items = table->columns.items;
    size_t ruled = 0;
    for (size_t i = 1; i < table->columns.count; i++)
        if (rule_parts(table->sheet, middle, items[i - 1].right, items[i].left))
            ruled++;
    return share(ruled, table->columns.count) >= GRID_SHARE;
}

/* Of the first lines that have no figures, the one with most phrases, and those that lie half a
 * line off it. None if they have too few phrases to be headings. */
static struct lines heading_lines(struct lines lines)
{
    size_t fullest = 0;
    for (size_t i = 0; i < lines.count && i < HEADING_LINES; i++) {
        if (line_has_figure(&lines.items[i]))
            break;
        if (lines.items[i].count > lines.items[fullest].count)
            fullest = i;
    }
    size_t from = fullest;
    size_t until = fullest + 1;
    if (from > 0 && lines_interleave(lines, from))
        from--;
    if (until < lines.count && lines_interleave(lines, until))
        until++;
    size_t phrases = 0;
    for (size_t i = from; i < until; i++)
        phrases += lines.items[i].count;
    if (phrases < WIDE_COLUMNS || line_has_figure(&lines.items[fullest]))
        return lines_part(lines, 0, 0);
    return lines_part(lines, from, until);
}

static bool has_heading(const struct table *table, size_t column)
{
    struct lines headings = heading_lines(table->lines);
    for (size_t i = 0; i < headings.count; i++)
        for (size_t j = 0; j < headings.items[i].count; j++)
            if (box_overlap_across(headings.items[i].phrases[j].box, table->columns.items[column]) >
                0)
                return true;
    return false;
}

/* As when headings are set to the left and figures to the right. A figure is then nearer to the
 * next heading than to its own. The last column gives that away, since no heading follows it. */
static bool cells_lie_right_of_headings(const struct table *table)
{
    return heading_lines(table->lines).count > 0 && !has_heading(table, table->columns.count - 1);
}

/* Whether a strip with no heading could belong to the heading on either side of it. */
static bool any_between_headings(const struct table *table, bool in_grid)
{
    for (size_t i = 1; i + 1 < table->columns.count; i++) {
        if (has_heading(table, i) || !has_heading(table, i - 1) || !has_heading(table, i + 1))
            continue;
        if (are_one_column(table, i - 1, in_grid) && are_one_column(table, i, in_grid))
            return true;
    }
    return false;
}

/* The nearest pair first, so that a heading goes to the figures that it is closest to. */
static void join_strips(struct table *table)
{
    struct box *items = table->columns.items;
    bool in_grid = is_grid(table);
    bool to_the_right = cells_lie_right_of_headings(table);
    table->unsure = !to_the_right && any_between_headings(table, in_grid);
    for (;;) {
        size_t best = 0;
        double narrowest = INFINITY;
        for (size_t i = 1; i < table->columns.count; i++) {
            double gap = items[i].left - items[i - 1].right;
            if (to_the_right && has_heading(table, i - 1) && !has_heading(table, i))
                gap = 0;
            if (gap < narrowest && are_one_column(table, i - 1, in_grid)) {
                best = i;
                narrowest = gap;
            }
        }
        if (best == 0)
            return;
        items[best - 1] = box_union(items[best - 1], items[best]);
        table->columns.count--;
        memmove(items + best, items + best + 1, (table->columns.count - best) * sizeof *items);
    }
}

void table_find_columns(struct table *table)
{
    table_part_close_cells(table);
    table->columns = filled_strips(table);
    part_strips(table);
    /* With no headings above them, two sparse columns would be joined into one. */
    if (table->expected)
        table_take_earlier_columns(table);
    if (table->known)
        return;
    join_strips(table);
    /* If its strips did not line up, joined ones could do so only by chance. */
    if (!table->expected)
        table_take_earlier_columns(table);
}
