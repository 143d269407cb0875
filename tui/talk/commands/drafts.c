#include "tui/kit/as_json.h"
#include "tui/talk/commands/commands.h"
#include "tui/talk/draft_output.h"

bool drafts_command(struct invocation *call, struct error *err)
{
    Pb__ListDrafts wanted = PB__LIST_DRAFTS__INIT;
    wanted.all = option(call, "all") != NULL;
    Pb__Reply *reply =
        client_call(call->client, REQUEST(LIST_DRAFTS, list_drafts, &wanted), call->arena, err);
    if (reply == NULL)
        return false;
    call->result = json_array();
    for (size_t i = 0; i < reply->drafts->n_items; i++) {
        json_array_append_new(call->result, draft_as_json(reply->drafts->items[i]));
        say(call, "%s", i > 0 ? "\n" : "");
        print_draft(call, reply->drafts->items[i]);
    }
    if (reply->drafts->n_items == 0)
        remark(call, "No draft is waiting.\n");
    return true;
}
