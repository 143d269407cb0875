/* Bytes that a process passes on to every program that it starts, and they to theirs. They travel
 * in a sealed file in memory, so nobody can change them on the way, and they are in no argument
 * list. Only process_spawn() passes them on, so they never enter a cell. */
#ifndef BASE_INHERITANCE_H
#define BASE_INHERITANCE_H

#include "base/buf.h"
#include "base/error.h"

/* Where a new program finds them: above every descriptor that a stage's programs are given. */
enum { INHERITANCE_FD = 5 };

/* Takes what our parent passed on, if anything. process_init() calls it. */
void inheritance_accept(void);
MUST_CHECK bool inheritance_set(struct slice bytes, struct error *err);
void inheritance_clear(void);

/* The sealed file, or -1 if there is none. */
int inheritance_fd(void);
/* Appends the bytes to `out`. */
MUST_CHECK bool inheritance_read(struct buf *out, struct error *err);

#endif
