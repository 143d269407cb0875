/* The program that the monitor runs. To the person and their shell, the two look like one process:
 * signals are passed on, and the monitor stops and ends as its child does. */
#ifndef TUI_MAIN_CHILD_H
#define TUI_MAIN_CHILD_H

#include <sys/types.h>

#include "tui/kit/monitor.h"

/* Call once, before the others. */
MUST_CHECK bool child_watch_signals(struct error *err);
/* Readable when a child may have stopped or ended. */
int child_news_fd(void);

/* What becomes MONITOR_FD and the bells. */
struct child_descriptors {
    int channel;
    int bells[ROUTER_LINES];
};
/* `argv[0]` is a path. `ours` is NULL for a program that is not one of ours. */
MUST_CHECK bool child_start(const char *const *argv, const struct child_descriptors *ours,
                            pid_t *pid, struct error *err);
/* Does not wait. `*status` is the exit status, or 128 plus the signal. */
bool child_has_ended(pid_t pid, int *status);
/* Waits, and gives that status. */
int child_wait(pid_t pid);

/* Returns when the kernel says that it has stopped. False if it has ended. */
MUST_CHECK bool child_pause(pid_t pid);
void child_resume(pid_t pid);

/* If the last child was ended by a signal, ends the monitor with the same. */
void child_end_alike(void);

#endif
