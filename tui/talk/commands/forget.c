#include "tui/talk/forget.h"
#include "tui/kit/command.h"

static bool run(struct invocation *call, struct error *err)
{
    const char *kept = forget(call->client, call->args[0], call->arena, err);
    if (kept == NULL)
        return false;
    call->result = json_pack("{ss ss}", "forgotten", call->args[0], "kept", kept);
    say(call, "Forgotten: its private words, drafts and working files are erased.\n%s", kept);
    return true;
}

const struct command forget_command = {
    "forget",      GROUP_TALK, "ID", "Erase a conversation, or the draft of a file, for good",
    .min_args = 1, 1,          run,
};
