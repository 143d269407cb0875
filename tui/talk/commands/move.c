#include "tui/kit/as_json.h"
#include "tui/kit/command.h"
#include "tui/talk/commands/commands.h"

bool move_command(struct invocation *call, struct error *err)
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
