/* `flatten PAGE [--as-it-lies] <PICTURE` prints one page of a picture, counted from 0, as OCR reads
 * best: dark print of a usual size on even white, with level lines. The option leaves it unturned.
 * Like `glance`, it is a program of its own so that the reader does not load Leptonica. */
#ifndef AGENTS_READER_FLATTEN_H
#define AGENTS_READER_FLATTEN_H

enum {
    FLATTEN_LETTER = 24, /* the height in pixels that it aims at for most letters */
    FLATTEN_PIXELS_MAX = 24000000,
    FLATTEN_MORE_PAGES = 11, /* its exit status, in place of 0, if another page follows */
};

/* For its two files. Leptonica takes these as bare numbers. */
enum {
    FLATTEN_WHITE = 255,
    JOINED_BY_SIDES = 4,   /* pixels are of one shape if their sides touch */
    JOINED_BY_CORNERS = 8, /* or if even their corners do */
};

#endif
