#include "tui/kit/as_json.h"
#include "tui/kit/command.h"

static bool run(struct invocation *call, struct error *err)
{
    Pb__Move move = PB__MOVE__INIT;
    move.conversation = call->args[0];
    move.into = option_or_empty(call, "into");
    Pb__Reply *reply = client_call(call->client, REQUEST(MOVE, move, &move), call->arena, err);
    if (reply == NULL)
        return false;
    call->result = conversation_as_json(reply->conversation);
    say(call, "Moved to local, for good. Go on with: airlock ask --in %s TEXT\n",
        reply->conversation->id);
    return true;
}

const struct command move_command = {
    "move",
    GROUP_TALK,
    "ID [--into LOCAL_ID]",
    "Move a web conversation to the local side, for good",
    { { "into", "LOCAL_ID", "Add it to the end of a local conversation" } },
    1,
    1,
    run,
};
