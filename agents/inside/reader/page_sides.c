/* Short blocks that stand side by side by chance: an address beside a sender's details, or two
 * lists. Read across, they would pair things that have nothing to do with each other. */
#include <glib.h>
#include <math.h>

#include "agents/inside/reader/page_gutters.h"

enum {
    POSTCODE_LINE_MIN = 2, /* a name or a street comes first */
    ADDRESS_LINES_MAX = 8,
    LABEL_WORDS_MAX = 2,
    LIST_ITEMS_MIN = 2,
    BLOCK_LINES_MAX = 16, /* of both sides together */
};

/* In heights of a letter. */
static const double INDENT_MIN = 1;     /* of a list's items, below its title */
static const double INDENT_SLACK = 0.1; /* between items that are indented alike */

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
    return postcodes == 1 && place >= POSTCODE_LINE_MIN && lines.count <= ADDRESS_LINES_MAX;
}

/* "Name", "Street" and "Town" are the labels of an address beside them. */
static bool are_labels(struct lines lines, size_t rows)
{
    size_t labels = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const struct phrase *phrase = &lines.items[i].phrases[0];
        bool has_colon = g_str_has_suffix(phrase->words[phrase->count - 1].text, ":");
        bool brief = phrase->count <= LABEL_WORDS_MAX && !text_is_figure(phrase->words[0].text);
        if (lines.items[i].count == 1 && (has_colon || brief))
            labels++;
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

static size_t count_bullets(struct lines lines)
{
    size_t bullets = 0;
    for (size_t i = 0; i < lines.count; i++)
        if (text_is_bullet(lines.items[i].phrases[0].words[0].text))
            bullets++;
    return bullets;
}

/* How far all lines are set in from the first, in heights of a letter. 0 if they differ. */
static double indent_of(struct lines lines)
{
    const struct line *title = &lines.items[0];
    double edge = lines.items[1].box.left;
    for (size_t i = 2; i < lines.count; i++)
        if (fabs(lines.items[i].box.left - edge) > INDENT_SLACK * title->height)
            return 0;
    return (edge - title->box.left) / title->height;
}

/* One column of words, with no rules between its items. */
static bool may_be_a_list(const struct sheet *sheet, struct lines lines)
{
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        if (line->count > 1)
            return false;
        if (i > 1 && rule_between(sheet, line - 1, line, line->box) > 0)
            return false;
    }
    return lines.count >= LIST_ITEMS_MIN;
}

static bool are_two_lists(const struct sheet *sheet, struct lines left, struct lines right)
{
    if (!may_be_a_list(sheet, left) || !may_be_a_list(sheet, right))
        return false;
    if (count_bullets(left) >= LIST_ITEMS_MIN && count_bullets(right) >= LIST_ITEMS_MIN)
        return true;
    /* A browser draws its bullets as shapes. All that shows of them is the indent. */
    if (left.count <= LIST_ITEMS_MIN || right.count <= LIST_ITEMS_MIN)
        return false;
    if (has_only_figures(lines_part(right, 1, right.count)))
        return false;
    double indent = indent_of(left);
    return indent > INDENT_MIN && fabs(indent - indent_of(right)) < INDENT_SLACK;
}

static bool parts_blocks(const struct sheet *sheet, struct lines lines, double x)
{
    for (size_t i = 0; i < lines.count; i++)
        if (gutter_is_crossed(&lines.items[i], x))
            return false;
    struct lines left = lines_between(sheet, lines, -INFINITY, x);
    struct lines right = lines_between(sheet, lines, x, INFINITY);
    if (is_address(left) && !has_only_figures(right))
        return true;
    if (is_address(right) && !are_labels(left, right.count))
        return true;
    return are_two_lists(sheet, left, right);
}

bool gutter_between_blocks(const struct sheet *sheet, struct lines lines, struct gutter *found)
{
    if (lines.count > BLOCK_LINES_MAX)
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        for (size_t j = 1; j < lines.items[i].count; j++) {
            *found = (struct gutter){ gutter_before(&lines.items[i], j), 0, lines.count };
            if (parts_blocks(sheet, lines, found->x))
                return true;
        }
    }
    return false;
}
