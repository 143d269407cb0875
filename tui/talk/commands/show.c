#include <inttypes.h>

#include "base/fetched.h"
#include "tui/kit/as_json.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"
#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"
#include "tui/talk/export.h"
#include "tui/talk/figures.h"

#define INDENT "            "
#define DOT "          · "

static const char *shown_text(const char *untrusted_text, Pb__Side side, struct arena *arena)
{
    return side == PB__SIDE__WEB ? untrusted_text : inert_passage(untrusted_text, arena);
}

/* A question mark left of the bar, where no agent can write, points to a figure that was not found.
 */
static void print_text(const struct invocation *call, const Pb__Message *message, Pb__Side side,
                       struct slice known)
{
    const char *label = "you";
    if (message->role != PB__MESSAGE__ROLE__USER)
        label = message->side == PB__SIDE__NO_SIDE ? "imported" : side_name(message->side);
    const char *text = inert_message(message, side, known, call->arena);
    struct rows lines = figures_marked_lines(message->grounds, text, call->arena);
    for (size_t i = 0; i < lines.count; i++) {
        const char *sign = row_is_marked(lines.items[i]) ? "?" : " ";
        struct margin margin = { arena_printf(call->arena, "%-8s%s | ", i == 0 ? label : "", sign),
                                 arena_printf(call->arena, "%-8s%s | ", "", sign) };
        say_quoted(call, margin, row_with_signs(lines.items[i], "", call->arena));
    }
}

static void print_steps(const struct invocation *call, const Pb__Message *message, Pb__Side side)
{
    for (size_t i = 0; i < message->n_activity; i++) {
        const Pb__Activity *step = message->activity[i];
        const char *words = phrase_activity(step, side, call->arena);
        if (option(call, "sources") != NULL)
            words =
                phrase_agent_line(phrase_activity_in_full(step, call->arena), side, call->arena);
        say_quoted(call, (struct margin){ DOT, DOT }, words);
    }
}

static void print_passages(const struct invocation *call, const Pb__Message *answer, Pb__Side side)
{
    const Pb__Grounds *grounds = answer->grounds;
    struct arena *arena = call->arena;
    const Pb__Source **sources = grounds_in_order(grounds, arena);
    for (size_t i = 0; i < grounds->n_sources; i++) {
        const Pb__Source *source = sources[i];
        const char *place = source->path;
        if (side == PB__SIDE__LOCAL && source->kind == PB__SOURCE__KIND__PASSAGE)
            place = fetched_origin(place, arena);
        if (source->line > 0)
            place = arena_printf(arena, "%s, line %u", place, source->line);
        say(call, "\n");
        say_quoted(call, (struct margin){ arena_printf(arena, "source %-2zu · ", i + 1), DOT },
                   phrase_agent_line(source_label(source, answer, arena), side, arena));
        if (place[0] != '\0')
            say_quoted(call, (struct margin){ DOT, DOT }, phrase_agent_line(place, side, arena));
        if (source_why_no_text(source) != NULL)
            say(call, INDENT "%s\n", source_why_no_text(source));
        else
            print_quoted(call, "", shown_text(source->text, side, arena));
    }
}

static void print_message(const struct invocation *call, const Pb__Message *message, Pb__Side side,
                          bool changeable, bool advised, struct slice known)
{
    say(call, "\n");
    print_text(call, message, side, known);
    if (changeable && message->role == PB__MESSAGE__ROLE__USER)
        say(call, INDENT "(message %" PRIu64 ")\n", message->id);
    print_steps(call, message, side);
    struct notes notes = grounds_notes(message, side, call->arena);
    if (advised)
        notes_drop_advice(&notes);
    for (size_t i = 0; i < notes.count; i++)
        say_quoted(call, note_margin(notes.items[i], 8, call->arena), notes.items[i]->text);
    if (message->partial)
        say(call, INDENT "This answer was not finished.\n");
    if (message->grounds != NULL && option(call, "sources") != NULL)
        print_passages(call, message, side);
    if (message->moved_at != 0)
        say(call, "\n==== Moved to local on %s. The web sees nothing below here. ====\n",
            phrase_time(message->moved_at, call->arena));
}

bool show_command(struct invocation *call, struct error *err)
{
    Pb__Transcript *all = transcript_fetch(call->client, call->args[0], call->arena, err);
    if (all == NULL)
        return false;
    const Pb__Conversation *conversation = all->conversation;
    struct buf known = { 0 };
    inert_add_known(&known, all);
    json_t *messages = json_array();
    call->result = conversation_as_json(conversation);
    json_object_set_new(call->result, "messages", messages);
    const char *heading =
        conversation->side == PB__SIDE__WEB ? "Web conversation: " : "Local conversation: ";
    say_quoted(call, (struct margin){ heading, "          | " },
               inert_title(conversation, call->arena));
    size_t first_changeable = transcript_first_changeable(all);
    bool advised = false;
    for (size_t i = 0; i < all->n_messages; i++) {
        json_array_append_new(messages, message_as_json(all->messages[i]));
        print_message(call, all->messages[i], conversation->side, i >= first_changeable, advised,
                      buf_slice(&known));
        if (grounds_give_advice(all->messages[i]))
            advised = true;
    }
    buf_free(&known);
    const Pb__Failure *failure = conversation->failure;
    if (failure != NULL)
        say(call, "\n%s\n%s\n", failure->message,
            advice_after_failure(error_from_name(failure->code), conversation->id, call->arena));
    return true;
}
