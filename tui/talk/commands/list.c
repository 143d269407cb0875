#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"

bool list_command(struct invocation *call, struct error *err)
{
    return print_conversations(call, "", err);
}
