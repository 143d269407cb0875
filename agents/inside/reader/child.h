/* Running a parser as a child in the same cell, so that it can be stopped and may crash. */
#ifndef AGENTS_READER_CHILD_H
#define AGENTS_READER_CHILD_H

#include "base/buf.h"

struct child {
    const char *const *argv; /* argv[0] is a path, or a name to look for in PATH */
    int input;
    size_t output_max;
    int seconds;
};

enum { CHILD_NOT_STARTED = 127, CHILD_TOO_SLOW = -1, CHILD_TOO_MUCH = -2 };

/* Gives the exit status, 128 plus a signal, or one of the above. Appends what the child printed
 * to `output`, and the start of its standard error to `complaints` unless that is NULL. */
int child_run(const struct child *child, struct buf *output, struct buf *complaints);
/* For all children since child_forget_waits(). */
int child_seconds_waited(void);
void child_forget_waits(void);
/* A file in memory that holds `bytes`. The caller closes it. */
int child_input(struct slice bytes);

#endif
