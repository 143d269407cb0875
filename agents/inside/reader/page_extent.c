/* Where a table starts and ends. */
#include <math.h>

#include "agents/inside/reader/page_table.h"

enum {
    LONE_LINES_MAX = 15, /* of one phrase each, between two rows */
    TITLE_LINES_MAX = 2, /* of those, that run across columns */
    BODY_LINES_MIN = 3,  /* fewer may all be headings */
};

/* Pitches, in heights of a letter. */
static const double CELL_PITCH = 1.5;    /* up to this, a line may be a part of a cell... */
static const double CELL_PITCH_MAX = 2;  /* ...and up to this, if the rows are as far apart */
static const double BLANK_PITCH = 2.1;   /* past this, there is a blank line */
static const double BREAK_PITCH = 3.4;   /* past this, two */
static const double TITLE_PITCH_MAX = 4; /* past this, a lone line ends the table */
static const double ROW_PITCH_MAX = 6;   /* past this, any line does */
/* Beside the largest pitch so far, one is the same up to the first, and wider past the second. */
static const double SAME_PITCH = 1.05;
static const double WIDER_PITCH = 1.25;

/* Whether a phrase of `one` lies over two of `other`. */
static bool bridges(const struct line *one, const struct line *other)
{
    for (size_t i = 0; i < one->count; i++) {
        size_t below = 0;
        for (size_t j = 0; j < other->count; j++)
            if (box_overlap_across(one->phrases[i].box, other->phrases[j].box) > 0)
                below++;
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
        bool passes = rule.top < upper->base && rule.bottom > lower->base - lower->height / 2;
        if (inner && passes)
            return true;
    }
    return false;
}

struct extent {
    size_t first, until;
    const struct line *widest; /* the line with most phrases */
    size_t breadth;            /* the most side by side, with those that are half a line off */
    double pitch;              /* the largest so far */
};

static size_t breadth_at(struct lines lines, size_t at)
{
    size_t breadth = lines.items[at].count;
    if (at > 0 && lines_interleave(lines, at))
        breadth += lines.items[at - 1].count;
    return breadth;
}

/* Of a line with several phrases. */
static bool starts_another_table(const struct extent *extent, struct lines lines, size_t at)
{
    const struct line *line = &lines.items[at];
    double pitch = lines_pitch(lines, at);
    if (pitch > ROW_PITCH_MAX)
        return true;
    size_t lines_so_far = extent->until - extent->first;
    bool conflicts = bridges(line, extent->widest) || bridges(extent->widest, line);
    bool much_wider = line->count > extent->breadth + 1;
    bool spaced = pitch > BLANK_PITCH && pitch > WIDER_PITCH * extent->pitch;
    if (spaced) {
        bool is_like_headings = line->count >= WIDE_COLUMNS && !line_has_figure(line);
        bool follows_a_row = lines_so_far > 1 && line_has_figure(line - 1);
        if (is_like_headings && follows_a_row)
            return true;
        if (conflicts || much_wider)
            return true;
        if (pitch > BREAK_PITCH)
            return line->count < WIDE_COLUMNS;
    }
    bool follows_lone_lines = at > extent->until;
    if (follows_lone_lines && conflicts)
        return true;
    /* Headings, straight below an account's details. */
    bool has_body = lines_so_far >= BODY_LINES_MIN || line_has_figure(extent->widest);
    return much_wider && has_body && !line_has_figure(line);
}

static bool is_in_first_column(const struct extent *extent, const struct line *line)
{
    return line->box.left < extent->widest->phrases[0].box.right;
}

/* Whether a line of one phrase is a part of a cell in the row beside it. The step between the two
 * is the one down to line `step`. */
static bool is_part_of_a_cell(const struct extent *extent, const struct line *line,
                              struct lines lines, size_t step)
{
    if (bridges(line, extent->widest) || line->box.left > extent->widest->box.right)
        return false;
    if (lines_interleave(lines, step))
        return true;
    double usual = fmin(extent->pitch * SAME_PITCH, CELL_PITCH_MAX);
    if (lines_pitch(lines, step) > fmax(CELL_PITCH, usual))
        return false;
    return !is_in_first_column(extent, line) || text_starts_small(line->phrases[0].words[0].text);
}

static void take_row(struct extent *extent, struct lines lines, size_t at)
{
    if (lines.items[at].count >= extent->widest->count)
        extent->widest = &lines.items[at];
    if (breadth_at(lines, at) > extent->breadth)
        extent->breadth = breadth_at(lines, at);
    extent->until = at + 1;
    extent->pitch = fmax(extent->pitch, lines_pitch(lines, at));
}

static void extend_down(const struct sheet *sheet, struct lines lines, struct extent *extent)
{
    size_t titles = 0;
    for (size_t at = extent->until; at < lines.count; at++) {
        const struct line *line = &lines.items[at];
        bool in_grid = in_one_grid(sheet, line - 1, line, extent->widest);
        if (line->count > 1) {
            if (!in_grid && starts_another_table(extent, lines, at))
                return;
            take_row(extent, lines, at);
            titles = 0;
            continue;
        }
        if (at == extent->until && (in_grid || is_part_of_a_cell(extent, line, lines, at))) {
            extent->until = at + 1;
            continue;
        }
        if (lines_zigzag(lines, at) && !bridges(line, extent->widest) && titles == 0) {
            extent->until = at + 1;
            continue;
        }
        /* The title of a section belongs to the table only if more rows follow. */
        if (bridges(line, extent->widest))
            titles++;
        size_t titles_max = extent->widest->count >= WIDE_COLUMNS ? TITLE_LINES_MAX : 0;
        if (titles > titles_max)
            return;
        if (lines_pitch(lines, at) > TITLE_PITCH_MAX || at - extent->until > LONE_LINES_MAX)
            return;
    }
}

/* Whether the line above the table starts a sentence that goes on in the table's first cell. */
static bool runs_on_below(const struct extent *extent, struct lines lines)
{
    const struct line *first = &lines.items[extent->first];
    const struct line *above = first - 1;
    if (above->count > 1 || bridges(above, extent->widest) ||
        lines_pitch(lines, extent->first) > CELL_PITCH)
        return false;
    if (box_overlap_across(above->box, first->phrases[0].box) <= 0)
        return false;
    return text_starts_small(first->phrases[0].words[0].text);
}

/* The first lines of a tall heading have one phrase each. */
static void extend_up(const struct sheet *sheet, struct lines lines, size_t floor,
                      struct extent *extent)
{
    extent->pitch = 0; /* headings are set closely, however far apart the rows are */
    for (; extent->first > floor; extent->first--) {
        const struct line *above = &lines.items[extent->first - 1];
        if (in_one_grid(sheet, above, above + 1, extent->widest))
            continue;
        if (runs_on_below(extent, lines))
            continue;
        bool is_prose =
            !lines_interleave(lines, extent->first) && is_in_first_column(extent, above);
        if (is_prose || !is_part_of_a_cell(extent, above, lines, extent->first))
            return;
    }
}

struct lines table_extent(const struct sheet *sheet, struct lines lines, size_t at, size_t floor)
{
    struct extent extent = { .first = at, .until = at + 1, .widest = &lines.items[at] };
    extent.breadth = breadth_at(lines, at);
    extend_down(sheet, lines, &extent);
    extend_up(sheet, lines, floor, &extent);
    return lines_part(lines, extent.first, extent.until);
}
