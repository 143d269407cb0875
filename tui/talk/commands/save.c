#include "tui/talk/command_output.h"

static bool run(struct invocation *call, struct error *err)
{
    struct saved saved;

    if (!outbox_save(call->client, call->args[0], option(call, "file"), &saved, call->arena, err))
        return false;
    print_saved(call, saved);
    return true;
}

const struct command save_command = {
    "save",
    GROUP_TALK,
    "ID [--file NAME]",
    "Save the last answer as a new text file in the outbox",
    { { "file", "NAME", "Save this text file, which the assistant made, instead" } },
    1,
    1,
    run,
};
