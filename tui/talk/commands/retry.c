#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"

bool retry_command(struct invocation *call, struct error *err)
{
    if (option(call, "again") != NULL)
        return print_turn(call, REQUEST(AGAIN, again, ID(call->args[0])), err);
    return print_turn(call, REQUEST(RETRY, retry, ID(call->args[0])), err);
}
