/* What the router asks of the supervisor. It can start no program and erase no file itself. */
#ifndef ROUTER_SUPERVISOR_CHANNEL_H
#define ROUTER_SUPERVISOR_CHANNEL_H

#include "base/arena.h"
#include "base/error.h"
#include "schemas/supervisor.pb-c.h"

enum { SUPERVISOR_FD = 3 };

/* None of these waits for an answer. If the supervisor has gone, the main loop sees that next. */
void supervisor_tell_ready(void);
/* The router cannot start. */
void supervisor_tell_failure(const struct error *why);
void supervisor_launch(Pb__Launch *launch);
/* Kills the warden of that launch, and with it the cell. */
void supervisor_stop(uint64_t launch);
void supervisor_pause(uint64_t launch);
void supervisor_resume(uint64_t launch);
void supervisor_stop_local_model(void);
/* Erases the working files of these conversations. Call it again only after the answer. */
void supervisor_erase(struct string_list ids);

#endif
