/* A table that goes on after a break has no headings, and some of its columns may be empty. Left to
 * itself it would close up, and a night dose would read as a morning dose. So it takes the columns
 * of an earlier table that it lines up with. */
#include <math.h>
#include <string.h>

#include "agents/inside/reader/page_table.h"

/* How many columns must line up. Fewer will do where a table is expected to go on. */
enum { ALIGNED_MIN = 3, ALIGNED_EXPECTED_MIN = 2 };

/* A scanner or a binding's margin may move a page to one side, by this much of its width. */
static const double SHIFT_MAX = 0.06;

static struct columns scaled(struct columns columns, double factor)
{
    for (size_t i = 0; i < columns.count; i++) {
        columns.items[i].left *= factor;
        columns.items[i].right *= factor;
    }
    return columns;
}

static struct columns shifted(struct columns columns, double shift)
{
    for (size_t i = 0; i < columns.count; i++) {
        columns.items[i].left += shift;
        columns.items[i].right += shift;
    }
    return columns;
}

/* By their left edges, their right edges or their middles. */
static bool line_up(struct box one, struct box other, double slack)
{
    double left = one.left - other.left;
    double right = one.right - other.right;
    double middle = (left + right) / 2;
    return fabs(left) < slack || fabs(right) < slack || fabs(middle) < slack;
}

static bool any_overlap(const struct columns *columns)
{
    for (size_t i = 1; i < columns->count; i++)
        if (columns->items[i].left < columns->items[i - 1].right)
            return true;
    return false;
}

/* In a grid, a strip is in the column that no rule parts it from, even if the two do not overlap.
 * False if the rules do not show one such column. */
static bool find_in_grid(const struct table *table, const struct columns *earlier, struct box strip,
                         size_t *found)
{
    const struct line *line = &table->lines.items[table->lines.count / 2];
    size_t count = 0;
    for (size_t i = 0; i < earlier->count; i++) {
        struct box both = box_union(earlier->items[i], strip);
        if (rule_parts(table->sheet, line, both.left, both.right))
            continue;
        *found = i;
        count++;
    }
    return count == 1;
}

/* Takes the earlier columns if each of the table's lies in one, and all but one line up. */
static bool take_if_aligned(struct table *table, struct columns earlier, size_t aligned_min)
{
    const struct columns *own = &table->columns;
    struct columns joined = earlier;
    size_t next = 0;
    size_t aligned = 0;
    for (size_t i = 0; i < own->count; i++) {
        struct box strip = own->items[i];
        size_t at = 0;
        bool in_grid = find_in_grid(table, &earlier, strip, &at);
        if (!in_grid)
            at = column_of(&earlier, strip);
        if (at < next || (!in_grid && box_overlap_across(earlier.items[at], strip) <= 0))
            return false;
        if (in_grid || line_up(earlier.items[at], strip, table->lines.items[0].height))
            aligned++;
        joined.items[at] = box_union(earlier.items[at], strip);
        next = at + 1;
    }
    if (any_overlap(&joined) || aligned < aligned_min || aligned + 1 < own->count)
        return false;
    table->columns = joined;
    return true;
}

/* A wrapped cell may start above it. */
static const struct line *first_row(const struct table *table)
{
    for (size_t i = 0; i < table->lines.count; i++)
        if (table->lines.items[i].count > 1)
            return &table->lines.items[i];
    return &table->lines.items[0];
}

static bool starts_with_figures(const struct table *table)
{
    const struct line *first = first_row(table);
    for (size_t i = 0; i < first->count; i++)
        for (size_t j = 0; j < first->phrases[i].count; j++)
            if (text_is_figure(first->phrases[i].words[j].text))
                return true;
    return false;
}

void table_take_earlier_columns(struct table *table)
{
    const struct sheet *sheet = table->sheet;
    size_t aligned_min = table->expected ? ALIGNED_EXPECTED_MIN : ALIGNED_MIN;
    /* A table with headings of its own needs no others. Where one is expected, they may be a row.
     */
    bool fills_all = first_row(table)->count == table->columns.count;
    bool headed = !table->expected && fills_all && !starts_with_figures(table);
    for (size_t i = 0; i < TABLES_REMEMBERED && !table->known; i++) {
        struct columns earlier = scaled(sheet->writer->recent[i], sheet->width);
        if (earlier.count == 0 || (headed && earlier.count != table->columns.count))
            continue;
        double shift = table->columns.items[0].left - earlier.items[0].left;
        /* A shift lines up the first column whatever it is, so it is tried last on few columns. */
        if (table->columns.count < ALIGNED_MIN)
            table->known = take_if_aligned(table, earlier, aligned_min);
        if (!table->known && fabs(shift) < SHIFT_MAX * sheet->width)
            table->known = take_if_aligned(table, shifted(earlier, shift), aligned_min);
        if (!table->known)
            table->known = take_if_aligned(table, earlier, aligned_min);
    }
}

bool table_is_adrift(const struct table *table)
{
    const struct page_writer *writer = table->sheet->writer;
    if (table->known || !writer->table_overleaf)
        return false;
    if (table->columns.count == writer->recent[0].count)
        return false;
    return table->columns.count < writer->recent[0].count || starts_with_figures(table);
}

void table_remember(const struct table *table)
{
    struct page_writer *writer = table->sheet->writer;
    if (table->columns.count < WIDE_COLUMNS)
        return;
    writer->table_on_page = true;
    /* One line may have been the page's header, with the table still to come. */
    if (table->lines.count > 1)
        writer->table_overleaf = false;
    if (table->known)
        return;
    memmove(writer->recent + 1, writer->recent, (TABLES_REMEMBERED - 1) * sizeof *writer->recent);
    writer->recent[0] = scaled(table->columns, 1 / table->sheet->width);
}
