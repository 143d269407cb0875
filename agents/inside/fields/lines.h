/* An answer as lines, some of which say what they hold: "Place: the hall". Models write those in
 * lists, in tables and as JSON, and all come out alike here. */
#ifndef AGENTS_FIELDS_LINES_H
#define AGENTS_FIELDS_LINES_H

#include "base/arena.h"

enum label {
    LABEL_NONE,
    LABEL_TITLE,
    LABEL_DAY,
    LABEL_START,
    LABEL_TIME,
    LABEL_END,
    LABEL_PLACE,
    LABEL_DETAILS,
};

struct line {
    const char *text;
    enum label label;
    const char *value; /* what follows the label; "" for the likes of "Not specified" */
};

struct lines {
    struct line *items;
    size_t count;
};

/* `text` is plain, with " | " between the cells of a table. */
struct lines lines_of(const char *text, struct arena *arena);
/* Without the bullet or the number of a list's item. A line that is no item stays as it is. */
const char *line_after_marker(const char *text);

#endif
