/* Starting, stopping and finding the supervisor of this home. */
#ifndef TUI_KIT_SERVICE_H
#define TUI_KIT_SERVICE_H

#include <sys/types.h>

#include "base/error.h"

/* 0 when it is not running. */
pid_t service_pid(void);
/* Succeeds too if another command has just started it. */
MUST_CHECK bool service_start(struct error *err);
/* Returns when all its processes have ended. */
MUST_CHECK bool service_stop(struct error *err);

#endif
