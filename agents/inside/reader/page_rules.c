/* Where the drawn rules of a page lie among its lines. */
#include <math.h>

#include "agents/inside/reader/page_lines.h"

/* From a line's base, in heights of a letter. */
static const double LETTER_MIDDLE = 0.3;   /* up to the middle of a small letter */
static const double LETTER_TOP = 0.55;     /* up to its top */
static const double UNDERLINE_DROP = 0.08; /* down to where a rule no longer underlines it */

bool rule_parts(const struct sheet *sheet, const struct line *line, double left, double right)
{
    double middle = line->base - LETTER_MIDDLE * line->height;
    for (size_t i = 0; i < sheet->down_count; i++) {
        struct box rule = sheet->down[i];
        bool level = rule.top < middle && rule.bottom > middle;
        bool between = rule.right >= left && rule.left <= right;
        if (level && between)
            return true;
    }
    return false;
}

double rule_between(const struct sheet *sheet, const struct line *upper, const struct line *lower,
                    struct box span)
{
    double top = upper->base + UNDERLINE_DROP * upper->height;
    double bottom = lower->base - LETTER_TOP * lower->height;
    double covered = 0;
    for (size_t i = 0; i < sheet->across_count; i++) {
        struct box rule = sheet->across[i];
        if (rule.bottom > top && rule.top < bottom)
            covered += fmax(box_overlap_across(rule, span), 0);
    }
    return fmin(covered / fmax(box_width(span), 1), 1);
}
