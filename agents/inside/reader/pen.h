/* Writes an office file's runs of text, with marks where their look changes their meaning. */
#ifndef AGENTS_READER_PEN_H
#define AGENTS_READER_PEN_H

#include "agents/inside/reader/symbols.h"

enum height { ON_THE_LINE, RAISED, LOWERED };

struct look {
    bool struck;
    enum height height;
    const struct symbol_font *font;
};

/* Editors cut a word into runs anywhere, so the pen joins runs that look alike. It starts as
 * { 0 } for each buffer. */
struct pen {
    struct look last;
    size_t end;     /* of the last run */
    size_t bracket; /* that closes the last struck-out text */
};

/* "[struck out: 1,100]", "10^9", and "101_2" for a lowered figure after a figure. */
void pen_write(struct pen *pen, struct buf *out, struct look look, struct slice text);
void pen_box(struct pen *pen, struct buf *out, bool ticked);

#endif
