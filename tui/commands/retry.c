#include "tui/printing.h"

static bool run(struct invocation *call, struct error *err)
{
    return print_turn(call, REQUEST(RETRY, retry, ID(call->args[0])), err);
}

const struct command retry_command = {
    "retry", GROUP_TALK, "ID", "Ask again for an answer that failed", .min_args = 1, 1, run,
};
