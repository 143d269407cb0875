/* The usual ways to write bytes as other text: how to find each, and how to read it. */
#ifndef AIRLOCK_ENCODINGS_H
#define AIRLOCK_ENCODINGS_H

#include "base/buf.h"

struct encoding {
    const char *pattern;
    size_t digits; /* that a match has at least */
    void (*decode)(struct slice code, struct buf *out);
};

enum { ENCODINGS = 6 };
extern const struct encoding encodings[ENCODINGS];

#endif
