/* seccomp for our own processes: once started, each gives up the calls that it does not need. */
#ifndef BASE_SYSCALLS_H
#define BASE_SYSCALLS_H

#include "base/error.h"

/* Keeps memory, clocks, the descriptors that are open, and `more`: names with spaces between. All
 * other calls fail with ENOSYS, in every thread. */
MUST_CHECK bool syscalls_keep(const char *more, struct error *err);

#endif
