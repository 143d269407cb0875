#include "tui/talk/forget.h"
#include "tui/kit/command.h"
#include "tui/talk/commands/commands.h"

bool forget_command(struct invocation *call, struct error *err)
{
    const char *kept = forget(call->client, call->args[0], call->arena, err);
    if (kept == NULL)
        return false;
    call->result = json_pack("{ss ss}", "forgotten", call->args[0], "kept", kept);
    say(call, "Forgotten: its private words, drafts and working files are erased.\n%s", kept);
    return true;
}
