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
/* Beside a postal address, as at the top of a letter. It parts all of the lines. */
bool gutter_beside_address(const struct sheet *sheet, struct lines lines, struct gutter *found);

#endif
