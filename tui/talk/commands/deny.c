#include "tui/kit/command.h"

static bool run(struct invocation *call, struct error *err)
{
    Pb__Decision decision = PB__DECISION__INIT;
    decision.draft = call->args[0];
    if (client_call(call->client, REQUEST(DENY, deny, &decision), call->arena, err) == NULL)
        return false;
    call->result = json_pack("{ss ss}", "draft", decision.draft, "state", "denied");
    say(call, "Denied. Nothing was sent.\n");
    return true;
}

const struct command deny_command = {
    "deny", GROUP_AIRLOCK, "DRAFT", "Decide that a draft is not sent", .min_args = 1, 1, run,
};
