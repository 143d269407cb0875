/* Limits on a cell as a whole. The kernel's limits bind one process or one file at a time, and
 * root not at all, so the launcher stays outside the cell and counts. It does not see memory
 * in files that no process maps. */
#ifndef AGENTS_WATCH_H
#define AGENTS_WATCH_H

#include <sys/types.h>

#include "agents/cell/plan.h"

/* Waits for bubblewrap, or ends it at a limit, and gives the exit status. */
int watch_cell(const struct plan *plan, pid_t bwrap);

#endif
