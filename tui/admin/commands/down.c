#include "tui/admin/commands/commands.h"
#include "tui/kit/command.h"
#include "tui/kit/service.h"

bool down_command(struct invocation *call, struct error *err)
{
    if (!service_stop(err))
        return false;
    call->result = json_pack("{sb s[]}", "running", false, "pids");
    say(call, "Airlock is not running.\n");
    return true;
}
