#include "tui/kit/command.h"
#include "tui/kit/service.h"

static bool run(struct invocation *call, struct error *err)
{
    if (!service_stop(err))
        return false;
    call->result = json_pack("{sb s[]}", "running", false, "pids");
    say(call, "Airlock is not running.\n");
    return true;
}

const struct command down_command = {
    "down", GROUP_SET_UP, "", "Stop the service, its cells and the built-in model", .run = run,
};
