#include "tui/talk/command_output.h"

static bool run(struct invocation *call, struct error *err)
{
    return print_conversations(call, "", err);
}

const struct command list_command = {
    "list", GROUP_TALK, "", "List the conversations, newest first", .run = run,
};
