#include <inttypes.h>
#include <string.h>

#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"
#include "tui/talk/export.h"

static const char *text_to_ask(struct invocation *call, struct error *err)
{
    if (strcmp(call->args[0], "-") == 0)
        return monitor_ask_text(MONITOR(NAMED_INPUT, named_input, EMPTY), call->arena, err);
    return call->args[0];
}

/* 0, which is no message's id, if the person wrote none. */
static uint64_t last_question(const Pb__Transcript *all)
{
    for (size_t i = all->n_messages; i > 0; i--)
        if (all->messages[i - 1]->role == PB__MESSAGE__ROLE__USER)
            return all->messages[i - 1]->id;
    return 0;
}

static void warn_of_dropping(struct invocation *call, const Pb__Transcript *all, uint64_t message)
{
    for (size_t i = transcript_first_changeable(all); i < all->n_messages; i++) {
        size_t later = all->n_messages - i - 1;
        bool is_question = all->messages[i]->role == PB__MESSAGE__ROLE__USER;
        if (all->messages[i]->id == message && is_question && later > 1)
            remark(call,
                   "The %zu messages after that one will be dropped when the new answer is "
                   "finished. Ctrl-C keeps them.\n",
                   later);
    }
}

static bool edit_message(struct invocation *call, struct error *err)
{
    const char *wanted = option(call, "edit");
    bool wants_last = strcmp(wanted, "last") == 0;
    bool is_number = wanted[0] != '\0' && wanted[strspn(wanted, "0123456789")] == '\0';
    if (option(call, "in") == NULL)
        return wrong_usage(call, err, "Say which conversation --edit is in, with --in ID.");
    if (!wants_last && !is_number)
        return wrong_usage(call, err,
                           "After --edit, give the number that `airlock show` prints under the "
                           "message, or the word last.");
    Pb__Edit edit = PB__EDIT__INIT;
    edit.conversation = option(call, "in");
    edit.text = text_to_ask(call, err);
    if (edit.text == NULL)
        return false;
    Pb__Transcript *all = transcript_fetch(call->client, edit.conversation, call->arena, err);
    if (all == NULL)
        return false;
    edit.message = wants_last ? last_question(all) : strtoumax(wanted, NULL, 10);
    warn_of_dropping(call, all, edit.message);
    return print_turn(call, REQUEST(EDIT, edit, &edit), err);
}

bool ask_command(struct invocation *call, struct error *err)
{
    bool web = option(call, "web"), local = option(call, "local");
    const char *in = option(call, "in");
    if (web + local + (in != NULL) != 1 || (in != NULL && in[0] == '\0'))
        return wrong_usage(call, err, "Give one of --web, --local and --in ID.");
    if (option(call, "edit") != NULL)
        return edit_message(call, err);
    Pb__Ask ask = PB__ASK__INIT;
    ask.conversation = option_or_empty(call, "in");
    if (in != NULL)
        ask.side = PB__SIDE__NO_SIDE; /* the conversation has one */
    else
        ask.side = web ? PB__SIDE__WEB : PB__SIDE__LOCAL;
    if (option(call, "attach") != NULL) {
        const Pb__MonitorAnswer *answer =
            monitor_ask(MONITOR(ATTACHED_TO, attached_to, EMPTY), call->arena, err);
        if (answer == NULL)
            return false;
        ask.conversation = answer->outcome->conversation;
    }
    ask.despite_findings = option(call, "send-anyway") != NULL;
    ask.with_gaps = true;
    ask.attended = is_attended(call);
    ask.text = text_to_ask(call, err);
    if (ask.text == NULL)
        return false;
    return print_turn(call, REQUEST(ASK, ask, &ask), err);
}
