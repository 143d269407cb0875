#include "agents/inside/reader/page_gutters.h"

#include <glib.h>
#include <math.h>

enum {
    PROSE_LINES_MIN = 3,
    SIGNS_MIN = 2, /* one rule, or one line like a row, may be chance */
};

/* In heights of a letter. */
static const double PROSE_PITCH = 1.4;      /* the lines of a paragraph are closer than this */
static const double PARAGRAPH_PITCH = 1.6;  /* and paragraphs are further apart than this */
static const double GUTTER_PITCH_MAX = 3.5; /* a gutter ends at a step this large */
static const double LEVEL_SLACK = 0.1;      /* between two phrases that stand level */
static const double GUTTER_INSET = 0.4;     /* from a phrase back into the gap before it */
static const double GUTTER_SLACK = 0.3;     /* between two places that are the same gutter */

/* Prose has this many wordy lines, and of those, this many run on or are set closely. */
static const double WORDY_SHARE = 0.4;
static const double RUNNING_SHARE = 1.0 / 3;
static const double CLOSE_SHARE = 0.5;
/* It is a table if more of its lines than this have a rule above them, or are like rows. */
static const double RULED_SHARE = 1.0 / 12;
static const double ROWS_SHARE = 1.0 / 6;
/* Of two columns of prose, the narrower is wider than this much of the other. */
static const double NARROWER_SHARE = 0.4;
static const double HALF = 0.5;

bool gutter_is_crossed(const struct line *line, double x)
{
    for (size_t i = 0; i < line->count; i++)
        if (line->phrases[i].box.left < x && line->phrases[i].box.right > x)
            return true;
    return false;
}

double gutter_before(const struct line *line, size_t phrase)
{
    return line->phrases[phrase].box.left - GUTTER_INSET * line->height;
}

/* How many of the line's phrases lie left of `x`. */
static size_t count_left(const struct line *line, double x)
{
    size_t count = 0;
    while (count < line->count && line->phrases[count].box.left < x)
        count++;
    return count;
}

/* What is on one side of a gutter. */
struct side {
    size_t lines, wordy;
    size_t running; /* lines that go on with a sentence */
    size_t close;   /* lines that are set as closely as a paragraph's */
    double base;    /* of the latest line */
    double widest;
};

/* Whether the line starts a paragraph on this side. */
static bool side_add(struct side *side, const struct line *line, const struct phrase *phrase)
{
    double pitch = (line->base - side->base) / line->height;
    bool first = side->lines == 0;
    bool runs_on = text_starts_small(phrase->words[0].text);
    side->lines++;
    side->base = line->base;
    if (phrase_is_wordy(phrase)) {
        side->wordy++;
        if (runs_on)
            side->running++;
        if (!first && pitch < PROSE_PITCH)
            side->close++;
        side->widest = fmax(side->widest, box_width(phrase->box));
    }
    return !first && !runs_on && pitch > PARAGRAPH_PITCH;
}

static bool side_is_prose(const struct side *side)
{
    if (side->wordy < PROSE_LINES_MIN || share(side->wordy, side->lines) < WORDY_SHARE)
        return false;
    if (share(side->running, side->wordy) >= RUNNING_SHARE)
        return true;
    return share(side->close, side->wordy) >= CLOSE_SHARE;
}

static bool side_is_surely_prose(const struct side *side)
{
    return side_is_prose(side) && share(side->running, side->lines) > HALF;
}

static bool is_like_a_row(const struct line *line)
{
    if (line->count <= 2)
        return false; /* one phrase for each side */
    for (size_t i = 0; i < line->count; i++)
        if (!phrase_is_wordy(&line->phrases[i]))
            return true;
    return false;
}

/* How the two sides of a gutter stand to each other. */
struct both_sides {
    struct side left, right;
    size_t level;                         /* lines whose two sides stand level */
    size_t rows;                          /* those of them that are like a table's rows */
    size_t rules;                         /* that cross the gutter */
    size_t starts_alone, starts_together; /* of paragraphs */
};

static void both_sides_add(struct both_sides *sides, const struct line *line, double x)
{
    size_t at = count_left(line, x);
    bool starts_left = false;
    bool starts_right = false;
    if (at > 0)
        starts_left = side_add(&sides->left, line, &line->phrases[at - 1]);
    if (at < line->count)
        starts_right = side_add(&sides->right, line, &line->phrases[at]);
    if (starts_left && starts_right)
        sides->starts_together++;
    else if (starts_left || starts_right)
        sides->starts_alone++;
    if (at == 0 || at == line->count)
        return;
    double step = line->phrases[at].box.bottom - line->phrases[at - 1].box.bottom;
    if (fabs(step) >= LEVEL_SLACK * line->height)
        return;
    sides->level++;
    if (is_like_a_row(line))
        sides->rows++;
}

/* A table's cells may be wordy too. But its rows start level with each other, and often have a
 * short cell or a rule between them. */
static bool are_a_table(const struct both_sides *sides, size_t line_count)
{
    if (sides->rules >= SIGNS_MIN && share(sides->rules, line_count) > RULED_SHARE)
        return true;
    if (sides->starts_together >= SIGNS_MIN && sides->starts_together > sides->starts_alone)
        return true;
    return sides->rows >= SIGNS_MIN && share(sides->rows, line_count) > ROWS_SHARE;
}

static bool parts_prose(const struct sheet *sheet, struct lines lines, double x)
{
    struct both_sides sides = { 0 };
    struct box across = { .left = x - 1, .right = x + 1 };
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        both_sides_add(&sides, line, x);
        if (i > 0 && rule_between(sheet, line - 1, line, across) > 0)
            sides.rules++;
    }
    if (are_a_table(&sides, lines.count))
        return false;
    const struct side *left = &sides.left;
    const struct side *right = &sides.right;
    if (side_is_prose(left) && side_is_prose(right))
        return fmin(left->widest, right->widest) >
               NARROWER_SHARE * fmax(left->widest, right->widest);
    /* Prose beside a box or a table, whose lines do not keep step with it. */
    size_t fewer = MIN(left->lines, right->lines);
    if (fewer < PROSE_LINES_MIN || share(sides.level, fewer) >= HALF)
        return false;
    return side_is_surely_prose(left) || side_is_surely_prose(right);
}

/* The lines around `at` that leave `x` free. */
static struct gutter gutter_around(struct lines lines, size_t at, double x)
{
    struct gutter gutter = { x, at, at + 1 };
    for (; gutter.from > 0; gutter.from--)
        if (gutter_is_crossed(&lines.items[gutter.from - 1], x) ||
            lines_pitch(lines, gutter.from) >= GUTTER_PITCH_MAX)
            break;
    for (; gutter.until < lines.count; gutter.until++)
        if (gutter_is_crossed(&lines.items[gutter.until], x) ||
            lines_pitch(lines, gutter.until) >= GUTTER_PITCH_MAX)
            break;
    return gutter;
}

struct gutters {
    struct gutter *items;
    size_t count;
};

static bool was_tried(struct gutters tried, struct lines lines, size_t at, double x)
{
    double slack = GUTTER_SLACK * lines.items[at].height;
    for (size_t i = 0; i < tried.count; i++)
        if (tried.items[i].until > at && fabs(tried.items[i].x - x) < slack)
            return true;
    return false;
}

bool gutter_in_prose(const struct sheet *sheet, struct lines lines, struct gutter *found)
{
    struct arena arena = { 0 };
    struct gutters tried = { 0 };
    *found = (struct gutter){ 0 };
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        for (size_t j = 0; j < line->count; j++) {
            double x = gutter_before(line, j);
            if (was_tried(tried, lines, i, x) || gutter_is_crossed(line, x))
                continue;
            struct gutter gutter = gutter_around(lines, i, x);
            ARENA_PUSH(&arena, tried.items, tried.count, gutter);
            bool longer = gutter.until - gutter.from > found->until - found->from;
            if (longer && parts_prose(sheet, lines_part(lines, gutter.from, gutter.until), x))
                *found = gutter;
        }
    }
    arena_free(&arena);
    return found->until > 0;
}
