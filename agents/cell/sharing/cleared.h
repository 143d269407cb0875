/* The files whose start was read before, and showed no secret. Reading every file before every
 * answer would be too slow, so one is read again only when it has changed. */
#ifndef AGENTS_CLEARED_H
#define AGENTS_CLEARED_H

#include "agents/cell/sharing/survey.h"

struct cleared {
    struct buf file;
    const struct cleared_file *files; /* sorted; they lie in `file` */
    size_t count;
};

/* A list that is missing or out of date is empty. The caller frees its `file`. */
struct cleared cleared_load(void);
bool cleared_holds(const struct cleared *cleared, const struct entry *entry);
/* Only one process at a time may store it. A failure costs only time, so none is reported. */
void cleared_store(const struct survey *survey);

#endif
