/* Running a command in a cell. The launcher, airlock-cell, builds the walls; this starts it. */
#ifndef BASE_CELL_H
#define BASE_CELL_H

#include <sys/types.h>

#include "base/buf.h"
#include "base/error.h"

/* A cell has these descriptors, and no others once its command runs. */
enum { CELL_DOOR_FD = 3, CELL_STDERR_FD = 4 };

struct cell {
    const char *profile;      /* a file in share/airlock/profiles, without ".profile" */
    const char *conversation; /* whose scratch folder to use, or NULL; a fetcher's account */
    const char *const *argv;  /* our own programs are in /airlock */
    int in, out, errors;      /* -1 gives /dev/null; never a terminal */
    int door;                 /* -1 for none */
    bool is_hopeful;          /* the first try is made with CELL_HOPEFUL_OPTION */
};

/* Returns once the walls stand, or fails with ERR_WALL. Killing `*pid` ends all that is inside. */
MUST_CHECK bool cell_start(const struct cell *cell, pid_t *pid, struct error *err);

/* A launcher that is given this option builds a web cell while it checks the copies, and runs
 * nothing unless they turn out to be current. Without it, stale copies are made again first. */
#define CELL_HOPEFUL_OPTION "--hopeful"

/* For the launcher and `enter`: says why no cell was built, and gives their exit status. That tells
 * their failures, which name their own cure, from bubblewrap's. */
enum { CELL_NOT_BUILT = 120 };
static inline int cell_report_not_built(const struct error *err)
{
    int status = error_report(err);
    return status == error_exit_status(ERR_POLICY) ? status : CELL_NOT_BUILT;
}

/* The exit statuses of a cell that was ended at a limit. */
enum cell_limit { CELL_WITHIN, CELL_PROCESSES = 121, CELL_MEMORY, CELL_DISK };
/* If the status is one of those, says which in `err`. */
bool cell_reached_limit(int status, struct error *err);

/* Gives `input` to a command in a throwaway cell and collects what it prints, within limits. */
struct cell_filter {
    const char *profile;
    const char *const *argv;
    struct slice input;
    size_t output_max;
    int seconds;
};
MUST_CHECK bool cell_filter(const struct cell_filter *filter, struct buf *untrusted_output,
                            int *status, struct error *err);

/* The same in two steps, for a profile that says `ahead`: the cell is built before its input is
 * known. The first step uses the filter's profile and command, and the second the rest. */
struct cell_ahead {
    pid_t pid; /* 0 if there is none */
    int input, output;
};
MUST_CHECK bool cell_build_ahead(const struct cell_filter *filter, struct cell_ahead *cell,
                                 struct error *err);
/* Uses the cell up, whether or not it succeeds. */
MUST_CHECK bool cell_filter_ahead(struct cell_ahead *cell, const struct cell_filter *filter,
                                  struct buf *untrusted_output, int *status, struct error *err);

#endif
