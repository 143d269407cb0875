/* Text that stands side by side but is no table, and so must not be read across. */
#ifndef AGENTS_READER_PAGE_GUTTERS_H
#define AGENTS_READER_PAGE_GUTTERS_H

#include "agents/inside/reader/page_lines.h"

/* In the lines from `from` to before `until`, what starts left of `x` is read first. */
struct gutter {
    double x;
    size_t from, until;
};

/* The longest between columns of prose. */
bool gutter_in_prose(const struct sheet *sheet, struct lines lines, struct gutter *found);
/* Beside a postal address, as at the top of a letter, or between two lists. It parts all of the
 * lines. */
bool gutter_between_blocks(const struct sheet *sheet, struct lines lines, struct gutter *found);

/* A place in the gap before one of the line's phrases. */
double gutter_before(const struct line *line, size_t phrase);
bool gutter_is_crossed(const struct line *line, double x);

#endif
