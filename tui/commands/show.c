#include "tui/describe.h"
#include "tui/export.h"
#include "tui/inert.h"
#include "tui/plain.h"
#include "tui/printing.h"
#include "tui/words.h"

static void print_message(const struct invocation *call, const Pb__Message *message,
                          struct slice known)
{
    const char *assistant =
        message->side == PB__SIDE__NO_SIDE ? "imported" : side_name(message->side);
    say(call, "\n");
    print_quoted(call, message->role == PB__MESSAGE__ROLE__USER ? "you" : assistant,
                 inert_message(message, known, call->arena));
    for (size_t i = 0; i < message->n_activity; i++)
        say(call, "            %s\n",
            words_activity(message->activity[i], message->side, call->arena));
    if (message->partial)
        say(call, "            This answer was not finished.\n");
    if (message->moved_at != 0)
        say(call, "\n==== Moved to local on %s. The web sees nothing below here. ====\n",
            words_time(message->moved_at, call->arena));
}

static bool run(struct invocation *call, struct error *err)
{
    Pb__Transcript *all = transcript_fetch(call->client, call->args[0], call->arena, err);
    if (all == NULL)
        return false;
    const Pb__Conversation *conversation = all->conversation;
    struct buf known = { 0 };
    inert_add_known(&known, all);
    json_t *messages = json_array();
    call->result = describe_conversation(conversation);
    json_object_set_new(call->result, "messages", messages);
    say(call, "%s conversation: %s\n", conversation->side == PB__SIDE__WEB ? "Web" : "Local",
        plain_line(conversation->title, call->arena));
    for (size_t i = 0; i < all->n_messages; i++) {
        json_array_append_new(messages, describe_message(all->messages[i]));
        print_message(call, all->messages[i], buf_slice(&known));
    }
    buf_free(&known);
    if (conversation->failure != NULL)
        say(call, "\n%s\nTo try again: airlock retry %s\n", conversation->failure->message,
            conversation->id);
    return true;
}

const struct command show_command = {
    "show", GROUP_TALK, "ID", "Show a conversation", .min_args = 1, 1, run,
};
