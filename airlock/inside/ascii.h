/* Most text is ASCII, and a run of it needs no decoding. */
#ifndef AIRLOCK_ASCII_H
#define AIRLOCK_ASCII_H

#include <ctype.h>

#include "base/buf.h"

/* Takes the letters from a to z, in either case, that `rest` starts with. */
static inline struct slice take_ascii_letters(struct slice *rest)
{
    struct slice run = { rest->ptr, 0 };
    while (run.len < rest->len && isalpha((unsigned char)run.ptr[run.len]))
        run.len++;
    *rest = (struct slice){ rest->ptr + run.len, rest->len - run.len };
    return run;
}

static inline void put_small(struct buf *out, struct slice ascii)
{
    char *room = buf_reserve(out, ascii.len);
    for (size_t i = 0; i < ascii.len; i++)
        room[i] = (char)tolower((unsigned char)ascii.ptr[i]);
    buf_commit(out, ascii.len);
}

#endif
