/* A column is a strip that phrases fill and that has a free strip on each side. Alignment does not
 * matter then. A merged cell lies over a free strip, so such phrases are left out at first. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/page_table.h"

enum { STRIPS = 2048 };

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
        if (valley > 0 && filled * 2 >= valley * 3)
            return true;
        bool low = filled * 3 <= peak * 2 && profile->free[at] >= filled;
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
        if (boxes[i].left < last->right || columns.count == PAGE_COLUMNS_MAX)
            *last = box_union(*last, boxes[i]);
        else
            columns.items[columns.count++] = boxes[i];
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
    return parted >= 3 && parted * 2 > lines.count;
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

/* The first column that the box fills a good part of, or else the nearest. */
static size_t column_of(const struct columns *columns, struct box box)
{
    size_t best = 0;
    for (size_t i = 0; i < columns->count; i++) {
        double overlap = box_overlap_across(columns->items[i], box);
        if (overlap >= 0.4 * fmin(box_width(box), box_width(columns->items[i])))
            return i;
        if (overlap > box_overlap_across(columns->items[best], box))
            best = i;
    }
    return best;
}

/* A heading that is set apart from its figures makes a strip of its own, and so does an indent.
 * Two strips of figures stay two, even if no row has both: they are money in and money out. */
static bool are_one_column(const struct table *table, size_t left, bool in_grid)
{
    const struct columns *columns = &table->columns;
    bool has_figures[2] = { false, false };
    for (size_t i = 0; i < table->lines.count; i++) {
        const struct line *line = &table->lines.items[i];
        bool used[2] = { false, false };
        for (size_t j = 0; j < line->count; j++) {
            size_t column = column_of(columns, line->phrases[j].box);
            if (column != left && column != left + 1)
                continue;
            used[column - left] = true;
            has_figures[column - left] |= text_is_figure(line->phrases[j].words[0].text);
        }
        if (used[0] && used[1])
            return false;
        if (rule_parts(table->sheet, line, columns->items[left].right,
                       columns->items[left + 1].left))
            return false;
    }
    return in_grid || !has_figures[0] || !has_figures[1];
}

static bool is_grid(const struct table *table)
{
    const struct line *middle = &table->lines.items[table->lines.count / 2];
    const struct box *items = table->columns.items;
    size_t ruled = 0;
    for (size_t i = 1; i < table->columns.count; i++)
        ruled += rule_parts(table->sheet, middle, items[i - 1].right, items[i].left);
    return ruled * 2 >= table->columns.count;
}

static bool has_heading(const struct table *table, size_t column)
{
    const struct line *first = &table->lines.items[0];
    for (size_t i = 0; i < first->count; i++)
        if (box_overlap_across(first->phrases[i].box, table->columns.items[column]) > 0)
            return true;
    return false;
}

/* As when headings are set to the left and figures to the right. A figure is then nearer to the
 * next heading than to its own. The last column gives that away, since no heading follows it. */
static bool cells_lie_right_of_headings(const struct table *table)
{
    const struct line *first = &table->lines.items[0];
    for (size_t i = 0; i < first->count; i++)
        if (text_is_figure(first->phrases[i].words[0].text))
            return false;
    return first->count > 2 && !has_heading(table, table->columns.count - 1);
}

/* The nearest pair first, so that a heading goes to the figures that it is closest to. */
static void join_strips(struct table *table)
{
    struct box *items = table->columns.items;
    bool in_grid = is_grid(table);
    bool to_the_right = cells_lie_right_of_headings(table);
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

static struct columns scaled(struct columns columns, double factor)
{
    for (size_t i = 0; i < columns.count; i++) {
        columns.items[i].left *= factor;
        columns.items[i].right *= factor;
    }
    return columns;
}

/* A page may be fed into a scanner a little to one side, so `earlier` is moved by `shift`. */
static bool goes_on_from(struct table *table, struct columns earlier, double shift)
{
    const struct columns *own = &table->columns;
    double tolerance = table->lines.items[0].height;
    for (size_t i = 0; i < earlier.count; i++) {
        earlier.items[i].left += shift;
        earlier.items[i].right += shift;
    }
    struct columns joined = earlier;
    size_t next = 0;
    size_t aligned = 0;
    for (size_t i = 0; i < own->count; i++) {
        size_t at = column_of(&earlier, own->items[i]);
        if (at < next || box_overlap_across(earlier.items[at], own->items[i]) <= 0)
            return false;
        double left = earlier.items[at].left - own->items[i].left;
        double right = earlier.items[at].right - own->items[i].right;
        aligned += fmin(fmin(fabs(left), fabs(right)), fabs(left + right) / 2) < tolerance;
        joined.items[at] = box_union(earlier.items[at], own->items[i]);
        next = at + 1;
    }
    for (size_t i = 1; i < joined.count; i++)
        if (joined.items[i].left < joined.items[i - 1].right)
            return false;
    if (aligned < 3 || aligned + 1 < own->count)
        return false;
    table->columns = joined;
    return true;
}

/* A table with headings of its own needs no others. */
static bool starts_with_headings(const struct table *table)
{
    const struct line *first = &table->lines.items[0];
    for (size_t i = 0; i < first->count; i++)
        for (size_t j = 0; j < first->phrases[i].count; j++)
            if (text_is_figure(first->phrases[i].words[j].text))
                return false;
    return first->count == table->columns.count;
}

static bool take_earlier_columns(struct table *table)
{
    bool headed = starts_with_headings(table);
    for (size_t i = 0; i < TABLES_REMEMBERED; i++) {
        struct columns earlier = scaled(table->sheet->writer->recent[i], table->sheet->width);
        if (earlier.count == 0 || (headed && earlier.count != table->columns.count))
            continue;
        double shift = table->columns.items[0].left - earlier.items[0].left;
        if (fabs(shift) < 0.06 * table->sheet->width && goes_on_from(table, earlier, shift))
            return true;
        if (goes_on_from(table, earlier, 0))
            return true;
    }
    return false;
}

void table_remember(const struct table *table)
{
    struct columns *recent = table->sheet->writer->recent;
    if (table->known || table->columns.count < 3)
        return;
    memmove(recent + 1, recent, (TABLES_REMEMBERED - 1) * sizeof *recent);
    recent[0] = scaled(table->columns, 1 / table->sheet->width);
}

/* Whether the rule between this column and the one before it stops for this line. */
static bool is_merged_leftwards(const struct table *table, size_t line, size_t column)
{
    const struct line *lines = table->lines.items;
    double left = table->columns.items[column - 1].right;
    double right = table->columns.items[column].left;
    if (rule_parts(table->sheet, &lines[line], left, right))
        return false;
    if (!rule_parts(table->sheet, &lines[line], 0, left))
        return false; /* the line is outside the grid */
    size_t parted = 0;
    for (size_t i = 0; i < table->lines.count; i++)
        parted += rule_parts(table->sheet, &lines[i], left, right);
    return parted * 4 >= table->lines.count;
}

/* Words that are centred in a merged cell belong to the first of its columns. */
static size_t start_of_cell(const struct table *table, size_t line, struct phrase phrase)
{
    size_t column = column_of(&table->columns, phrase.box);
    if (text_is_figure(phrase.words[0].text))
        return column;
    while (column > 0 && table_piece(table, line, column - 1)->words == 0 &&
           is_merged_leftwards(table, line, column))
        column--;
    return column;
}

static void place(struct table *table, size_t line, struct phrase phrase)
{
    const struct columns *columns = &table->columns;
    size_t column = start_of_cell(table, line, phrase);
    bool spans = column + 1 < columns->count && phrase.box.right > columns->items[column + 1].left;
    if (spans && table_piece(table, line, column)->words > 0)
        column++;
    struct piece *piece = table_piece(table, line, column);
    if (piece->words == 0) {
        piece->box = phrase.box;
        piece->first_word = box_width(phrase.words[0].box);
    }
    piece->box = box_union(piece->box, phrase.box);
    piece->words += phrase.count;
    piece->spans = spans;
    phrase_write(&phrase, &piece->text);
}

/* A long cell may come so near to the next that the two were taken for one phrase. */
static bool starts_a_cell(const struct table *table, const struct word *before,
                          const struct word *word, const struct word *last)
{
    size_t column = column_of(&table->columns, word->box);
    if (column == column_of(&table->columns, before->box))
        return false;
    struct box strip = table->columns.items[column];
    double letter = letter_width(word);
    if (before->box.right > strip.left + letter)
        return false;
    if (text_is_figure(word->text) && (word == last || text_is_figure(before->text)))
        return true;
    return word->box.left - before->box.right > 0.85 * letter;
}

void table_find_columns(struct table *table)
{
    table_part_close_cells(table);
    table->columns = filled_strips(table);
    part_strips(table);
    join_strips(table);
    table->known = take_earlier_columns(table);
    size_t count = table->lines.count * table->columns.count;
    table->pieces = arena_alloc(table->sheet->arena, count * sizeof *table->pieces);
    for (size_t i = 0; i < table->lines.count; i++) {
        const struct line *line = &table->lines.items[i];
        for (size_t j = 0; j < line->count; j++) {
            struct word *start = line->phrases[j].words;
            struct word *end = start + line->phrases[j].count;
            for (struct word *word = start + 1; word < end && line->count > 1; word++) {
                if (!starts_a_cell(table, word - 1, word, end - 1))
                    continue;
                place(table, i, phrase_of(start, (size_t)(word - start)));
                start = word;
            }
            place(table, i, phrase_of(start, (size_t)(end - start)));
        }
    }
}
