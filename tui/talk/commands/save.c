#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"

bool save_command(struct invocation *call, struct error *err)
{
    struct saved saved = { .asker.call = call };

    if (!outbox_save(call->client, call->args[0], option(call, "file"), &saved, call->arena, err))
        return false;
    print_saved(call, saved);
    return true;
}
