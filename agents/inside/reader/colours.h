/* Whether text can be told from what lies behind it. White on white cannot, nor can black under a
 * black marker. */
#ifndef AGENTS_READER_COLOURS_H
#define AGENTS_READER_COLOURS_H

#include "base/buf.h"

/* A colour is 0xRRGGBB, or one of these. */
enum {
    COLOUR_UNSET = -1,   /* inherited, automatic or transparent */
    COLOUR_UNKNOWN = -2, /* such as a gradient, against which any text counts as seen */
    COLOUR_BLACK = 0,
    COLOUR_WHITE = 0xFFFFFF,
    COLOUR_NUMBERED = 0x1000000, /* plus a place in the file's own palette: like only itself */
};

/* From "1F3864", "#fff", Excel's "FF1F3864", "rgb(0, 0, 0)" or a plain name such as "black". */
long colour_of(struct slice text);
/* `first`, unless it is unset. */
long colour_or(long first, long second);
/* Ink that is unset is black, and such a ground is white. */
bool colour_is_lost(long ink, long ground);

#endif
