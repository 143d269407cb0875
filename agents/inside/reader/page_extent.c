/* Where a table starts and ends. */
#include <math.h>

#include "agents/inside/reader/page_table.h"

enum { LONE_LINES_MAX = 15 };

/* Whether a phrase of `one` lies over two of `other`. */
static bool bridges(const struct line *one, const struct line *other)
{
    for (size_t i = 0; i < one->count; i++) {
        size_t below = 0;
        for (size_t j = 0; j < other->count; j++)
            below += box_overlap_across(one->phrases[i].box, other->phrases[j].box) > 0;
        if (below > 1)
            return true;
    }
    return false;
}

/* Whether rules run down past both lines, with one of them between the phrases of `widest`. */
static bool in_one_grid(const struct sheet *sheet, const struct line *upper,
                        const struct line *lower, const struct line *widest)
{
    for (size_t i = 0; i < sheet->down_count; i++) {
        struct box rule = sheet->down[i];
        bool inner = rule.left > widest->box.left && rule.right < widest->box.right;
        if (inner && rule.top < upper->base && rule.bottom > lower->base - lower->height / 2)
            return true;
    }
    return false;
}

static bool has_figure(const struct line *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (text_is_figure(line->phrases[i].words[0].text))
            return true;
    return false;
}

struct extent {
    size_t first, until;
    const struct line *widest; /* the line with most phrases */
    double pitch;              /* the largest so far */
};

static bool starts_another_table(const struct extent *extent, struct lines lines, size_t at)
{
    const struct line *line = &lines.items[at];
    double pitch = lines_pitch(lines, at);
    bool conflicts = bridges(line, extent->widest) || bridges(extent->widest, line);
    bool much_wider = line->count > extent->widest->count + 1;
    if (pitch > 6)
        return true;
    bool spaced = pitch > 2.1 && pitch > 1.25 * extent->pitch;
    bool ends_rows = extent->until - extent->first > 1 && has_figure(line - 1);
    if (spaced && line->count > 2 && !has_figure(line) && ends_rows)
        return true; /* new headings */
    if (spaced && pitch > 3.4)
        return conflicts || much_wider || line->count < 3;
    if (at > extent->until && conflicts)
        return true;
    if (spaced && (conflicts || much_wider))
        return true;
    /* Headings, straight below an account's details. */
    bool has_body = extent->until - extent->first > 2 || has_figure(extent->widest);
    return much_wider && has_body && !has_figure(line);
}

/* Whether a line of one phrase is a part of a cell in the row beside it. */
static bool is_part_of_a_cell(const struct extent *extent, const struct line *line, double pitch)
{
    if (bridges(line, extent->widest) || line->box.left > extent->widest->box.right)
        return false;
    if (pitch < 0.8)
        return true;
    if (pitch > fmax(1.5, fmin(extent->pitch * 1.05, 2)))
        return false;
    bool in_first_column = line->box.left < extent->widest->phrases[0].box.right;
    return !in_first_column || text_starts_small(line->phrases[0].words[0].text);
}

static void extend_down(const struct sheet *sheet, struct lines lines, struct extent *extent)
{
    size_t bridging = 0;
    for (size_t at = extent->until; at < lines.count; at++) {
        const struct line *line = &lines.items[at];
        double pitch = lines_pitch(lines, at);
        bool in_grid = in_one_grid(sheet, line - 1, line, extent->widest);
        if (line->count > 1) {
            if (!in_grid && starts_another_table(extent, lines, at))
                return;
            if (line->count >= extent->widest->count)
                extent->widest = line;
            extent->until = at + 1;
            extent->pitch = fmax(extent->pitch, pitch);
            bridging = 0;
        } else if (at == extent->until && (in_grid || is_part_of_a_cell(extent, line, pitch))) {
            extent->until = at + 1;
        } else {
            /* The title of a section belongs to the table only if more rows follow. */
            bridging += bridges(line, extent->widest);
            size_t bridging_max = extent->widest->count > 2 ? 2 : 0;
            if (bridging > bridging_max || pitch > 4 || at - extent->until > LONE_LINES_MAX)
                return;
        }
    }
}

struct lines table_extent(const struct sheet *sheet, struct lines lines, size_t at, size_t floor)
{
    struct extent extent = { .first = at, .until = at + 1, .widest = &lines.items[at] };
    extend_down(sheet, lines, &extent);
    extent.pitch = 0;
    for (; extent.first > floor; extent.first--) {
        const struct line *above = &lines.items[extent.first - 1];
        double pitch = lines_pitch(lines, extent.first);
        if (in_one_grid(sheet, above, above + 1, extent.widest))
            continue;
        bool is_prose = pitch >= 0.8 && above->box.left < extent.widest->phrases[0].box.right;
        if (is_prose || !is_part_of_a_cell(&extent, above, pitch))
            break;
    }
    return lines_part(lines, extent.first, extent.until);
}
