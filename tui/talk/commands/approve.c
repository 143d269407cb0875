#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"

/* review has signed already: see tui/review/approve.c. */
bool approve_command(struct invocation *call, struct error *err)
{
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(APPROVAL, approval, EMPTY), call->arena, err);
    if (answer == NULL)
        return false;
    return print_turn(call, REQUEST(APPROVE, approve, answer->outcome->approval), err);
}
