/* Landlock: a process gives up, for good, every file that it does not list. */
#ifndef BASE_LANDLOCK_H
#define BASE_LANDLOCK_H

#include "base/error.h"

enum grant_kind {
    GRANT_LIST,   /* see names */
    GRANT_READ,   /* and read files */
    GRANT_RUN,    /* and run them */
    GRANT_DEVICE, /* read and write what is there, but create nothing */
    GRANT_WRITE,  /* anything but making devices */
};

struct grant {
    enum grant_kind kind;
    const char *path; /* one that does not exist is passed over */
};

/* Binds the calling thread and what it starts later, so call it before any library makes one. */
MUST_CHECK bool landlock_enter(const struct grant *grants, size_t count, struct error *err);

#endif
