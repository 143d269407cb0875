#include "tui/kit/command.h"
#include "tui/talk/commands/commands.h"

bool deny_command(struct invocation *call, struct error *err)
{
    Pb__Decision decision = PB__DECISION__INIT;
    decision.draft = call->args[0];
    if (client_call(call->client, REQUEST(DENY, deny, &decision), call->arena, err) == NULL)
        return false;
    call->result = json_pack("{ss ss}", "draft", decision.draft, "state", "denied");
    say(call, "Denied. Nothing was sent.\n");
    return true;
}
