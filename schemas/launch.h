/* What follows from a Launch. */
#ifndef SCHEMAS_LAUNCH_H
#define SCHEMAS_LAUNCH_H

#include "base/arena.h"
#include "schemas/supervisor.pb-c.h"

/* The side whose agent and model it runs. NO_SIDE for a worker, which has neither. */
Pb__Side launch_side(Pb__StageKind kind);
/* For stage_settings_enter(). It borrows from the Launch. */
struct string_list launch_settings(const Pb__Launch *launch);

#endif
