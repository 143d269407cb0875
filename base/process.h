/* Starting programs with nothing inherited by accident. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <sys/types.h>

#include "base/arena.h"
#include "base/error.h"

/* Every trusted program starts with this: private files, no core dumps, no SIGPIPE, and paths. */
MUST_CHECK bool process_init(struct error *err);

bool program_can_run(const char *path);
/* The first program of that name in the absolute folders of PATH, or NULL. */
const char *program_find(const char *name, struct arena *arena);

enum { SPAWN_FDS_MAX = 8 };

struct spawn {
    const char *const *argv; /* argv[0] is a path; ends with NULL */
    int fds[SPAWN_FDS_MAX];  /* fds[n] becomes descriptor n; -1 gives /dev/null */
    int fd_count;            /* at least 3; all other descriptors are closed */
    bool on_demand;          /* is not loaded until there is something to read on descriptor 3 */
    bool detached;           /* has its own session and outlives us; else it dies when we do */
};

/* The child's environment has only what locates files: PATH, HOME, the XDG folders and the like. */
MUST_CHECK bool process_spawn(const struct spawn *spawn, pid_t *pid, struct error *err);
/* The exit status, or 128 plus the signal. */
int process_wait(pid_t pid);
/* Kills and reaps `*pid` if it is above 0, and sets it to 0. */
void process_end(pid_t *pid);

#endif
