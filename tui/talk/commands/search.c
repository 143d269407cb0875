#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"

bool search_command(struct invocation *call, struct error *err)
{
    return print_conversations(call, call->args[0], err);
}
