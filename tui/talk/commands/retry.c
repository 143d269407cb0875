#include "tui/talk/command_output.h"

static bool run(struct invocation *call, struct error *err)
{
    if (option(call, "again") != NULL)
        return print_turn(call, REQUEST(AGAIN, again, ID(call->args[0])), err);
    return print_turn(call, REQUEST(RETRY, retry, ID(call->args[0])), err);
}

const struct command retry_command = {
    "retry",
    GROUP_TALK,
    "ID [--again]",
    "Ask again for an answer that failed",
    { { "again", NULL, "Get a new local answer in place of the last, even a finished one" } },
    1,
    1,
    run,
};
