#include "tui/talk/command_output.h"

static bool run(struct invocation *call, struct error *err)
{
    return print_conversations(call, call->args[0], err);
}

const struct command search_command = {
    "search",      GROUP_TALK, "TEXT", "List the conversations that hold some text",
    .min_args = 1, 1,          run,
};
