#include "agents/inside/reader/page_gutters.h"

#include <glib.h>
#include <math.h>

enum { PROSE_LINES_MIN = 3, ADDRESS_LINES_MIN = 3, ADDRESS_LINES_MAX = 8, LETTERHEAD_LINES = 16 };

static bool crosses(const struct line *line, double x)
{
    for (size_t i = 0; i < line->count; i++)
        if (line->phrases[i].box.left < x && line->phrases[i].box.right > x)
            return true;
    return false;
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
    side->lines++;
    side->base = line->base;
    if (phrase_is_wordy(phrase)) {
        side->wordy++;
        side->running += text_starts_small(phrase->words[0].text);
        side->close += !first && pitch < 1.4;
        side->widest = fmax(side->widest, box_width(phrase->box));
    }
    return !first && pitch > 1.6 && !text_starts_small(phrase->words[0].text);
}

static bool side_is_prose(const struct side *side)
{
    if (side->wordy < PROSE_LINES_MIN || side->wordy * 5 < side->lines * 2)
        return false;
    return side->running * 3 >= side->wordy || side->close * 2 >= side->wordy;
}

static bool has_short_phrase(const struct line *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (!phrase_is_wordy(&line->phrases[i]))
            return true;
    return false;
}

static bool is_like_a_row(const struct line *line)
{
    return line->count > 2 && has_short_phrase(line);
}

/* A table's cells may be wordy too. But its rows start level with each other, and often have a
 * short cell or a rule between them. */
static bool parts_prose(const struct sheet *sheet, struct lines lines, double x)
{
    struct side left = { 0 };
    struct side right = { 0 };
    size_t level = 0;
    size_t rows = 0;
    size_t rules = 0;
    size_t starts_alone = 0;
    size_t starts_together = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        size_t at = count_left(line, x);
        bool starts_left = at > 0 && side_add(&left, line, &line->phrases[at - 1]);
        bool starts_right = at < line->count && side_add(&right, line, &line->phrases[at]);
        if (starts_left && starts_right)
            starts_together++;
        else if (starts_left || starts_right)
            starts_alone++;
        struct box across = { .left = x - 1, .right = x + 1 };
        if (i > 0 && rule_between(sheet, line - 1, line, across) > 0)
            rules++;
        if (at == 0 || at == line->count)
            continue;
        double step = line->phrases[at].box.bottom - line->phrases[at - 1].box.bottom;
        if (fabs(step) < 0.1 * line->height) {
            level++;
            rows += is_like_a_row(line);
        }
    }
    if (rules >= 2 && rules * 12 > lines.count)
        return false;
    if (starts_together >= 2 && starts_together > starts_alone)
        return false;
    if (rows >= 2 && rows * 6 > lines.count)
        return false;
    if (side_is_prose(&left) && side_is_prose(&right))
        return fmin(left.widest, right.widest) > 0.4 * fmax(left.widest, right.widest);
    /* Prose beside a box or a table, whose lines do not keep step with it. */
    size_t fewer = MIN(left.lines, right.lines);
    if (fewer < PROSE_LINES_MIN || level * 2 >= fewer)
        return false;
    if (side_is_prose(&left) && left.running * 2 > left.lines)
        return true;
    return side_is_prose(&right) && right.running * 2 > right.lines;
}

/* The lines around `at` that leave `x` free. */
static struct gutter gutter_around(struct lines lines, size_t at, double x)
{
    const double pitch_max = 3.5;
    struct gutter gutter = { x, at, at + 1 };
    while (gutter.from > 0 && !crosses(&lines.items[gutter.from - 1], x) &&
           lines_pitch(lines, gutter.from) < pitch_max)
        gutter.from--;
    while (gutter.until < lines.count && !crosses(&lines.items[gutter.until], x) &&
           lines_pitch(lines, gutter.until) < pitch_max)
        gutter.until++;
    return gutter;
}

bool gutter_in_prose(const struct sheet *sheet, struct lines lines, struct gutter *found)
{
    struct arena arena = { 0 };
    struct gutter *tried = NULL;
    size_t tried_count = 0;
    *found = (struct gutter){ 0 };
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        for (size_t j = 0; j < line->count; j++) {
            double x = line->phrases[j].box.left - 0.4 * line->height;
            bool known = false;
            for (size_t k = 0; k < tried_count && !known; k++)
                known = tried[k].until > i && fabs(tried[k].x - x) < 0.3 * line->height;
            if (known || crosses(line, x))
                continue;
            struct gutter gutter = gutter_around(lines, i, x);
            ARENA_PUSH(&arena, tried, tried_count, gutter);
            bool longer = gutter.until - gutter.from > found->until - found->from;
            if (longer && parts_prose(sheet, lines_part(lines, gutter.from, gutter.until), x))
                *found = gutter;
        }
    }
    arena_free(&arena);
    return found->until > 0;
}

/* As in "Leeds LS1 4AB", "10115 Berlin", "Salem, OR 97301" or "1012 AB Amsterdam". */
static bool has_postcode(const struct phrase *phrase)
{
    static GRegex *postcode;
    if (postcode == NULL)
        postcode = g_regex_new("\\b[A-Z]{1,2}[0-9][0-9A-Z]? [0-9][A-Z][A-Z0-9]\\b|"
                               "^([A-Z]{1,2}-)?[0-9]{4,5} \\p{Lu}[\\p{L} .'-]+$|"
                               "\\b[A-Z]{2,3},? [0-9]{4,5}(-[0-9]{4})?$",
                               0, 0, NULL);
    struct buf text = { 0 };
    phrase_write(phrase, &text);
    bool found = g_regex_match(postcode, buf_text(&text), 0, NULL);
    buf_free(&text);
    return found;
}

/* A stack of a few lines, with one postcode, which is near its end. */
static bool is_address(struct lines lines)
{
    size_t postcodes = 0;
    size_t place = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (lines.items[i].count > 1)
            return false;
        if (has_postcode(&lines.items[i].phrases[0])) {
            postcodes++;
            place = i + 1;
        }
    }
    return postcodes == 1 && place >= ADDRESS_LINES_MIN - 1 && lines.count <= ADDRESS_LINES_MAX;
}

/* "Name", "Street" and "Town" are the labels of an address beside them. */
static bool are_labels(struct lines lines, size_t rows)
{
    size_t labels = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const struct phrase *phrase = &lines.items[i].phrases[0];
        bool has_colon = g_str_has_suffix(phrase->words[phrase->count - 1].text, ":");
        bool brief = phrase->count <= 2 && !text_is_figure(phrase->words[0].text);
        labels += lines.items[i].count == 1 && (has_colon || brief);
    }
    return labels == lines.count || (labels == rows && rows > 0);
}

static bool has_only_figures(struct lines lines)
{
    for (size_t i = 0; i < lines.count; i++)
        if (!text_is_figure(lines.items[i].phrases[0].words[0].text))
            return false;
    return lines.count > 1;
}

bool gutter_beside_address(const struct sheet *sheet, struct lines lines, struct gutter *found)
{
    for (size_t i = 0; i < lines.count && lines.count <= LETTERHEAD_LINES; i++) {
        const struct line *line = &lines.items[i];
        for (size_t j = 1; j < line->count; j++) {
            double x = line->phrases[j].box.left - 0.4 * line->height;
            bool free = true;
            for (size_t k = 0; k < lines.count; k++)
                free = free && !crosses(&lines.items[k], x);
            if (!free)
                continue;
            struct lines left = lines_between(sheet, lines, -INFINITY, x);
            struct lines right = lines_between(sheet, lines, x, INFINITY);
            *found = (struct gutter){ x, 0, lines.count };
            if (is_address(left) && !has_only_figures(right))
                return true;
            if (is_address(right) && !are_labels(left, right.count))
                return true;
        }
    }
    return false;
}
