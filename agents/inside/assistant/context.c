#include "agents/inside/assistant/context.h"

#include <string.h>

#include "base/utf8.h"

#define USER PB__CHAT_MESSAGE__ROLE__USER
#define ASSISTANT PB__CHAT_MESSAGE__ROLE__ASSISTANT

enum { SHORT_BYTES = 600, MESSAGE_TOKENS = 8 };

size_t tokens_in(const char *text)
{
    return strlen(text) / BYTES_PER_TOKEN + 1;
}

static size_t message_tokens(const Pb__ChatMessage *message)
{
    size_t tokens = MESSAGE_TOKENS + tokens_in(message->text);
    for (size_t i = 0; i < message->n_calls; i++)
        tokens += 2 * MESSAGE_TOKENS + tokens_in(message->calls[i]->arguments);
    return tokens;
}

size_t context_tokens(const struct context *context)
{
    size_t tokens = 0;
    for (size_t i = 0; i < context->count; i++)
        tokens += message_tokens(context->messages[i]);
    return tokens;
}

Pb__ChatMessage *context_add(struct context *context, Pb__ChatMessage__Role role, const char *text)
{
    Pb__ChatMessage *message = codec_new(&pb__chat_message__descriptor, context->arena);
    message->role = role;
    message->text = text;
    ARENA_PUSH(context->arena, context->messages, context->count, message);
    return message;
}

static void tell_of_history(struct context *context)
{
    Pb__ChatMessage *system = context->messages[0];
    if (context->told_of_history)
        return;
    context->told_of_history = true;
    system->text =
        arena_printf(context->arena,
                     "%s\nSome earlier messages were left out or shortened, to fit.", system->text);
    door_activity(PB__ACTIVITY__KIND__SHORTENED_HISTORY, "earlier messages", "");
}

static void drop_oldest(struct context *context, size_t count)
{
    context->count -= count;
    context->question -= count;
    memmove(context->messages + 1, context->messages + 1 + count,
            (context->count - 1) * sizeof(void *));
    tell_of_history(context);
}

/* A cut costs the model its cache, so cuts must be rare, and stay where they were. A cell remembers
 * nothing, so this goes through the turns again: each time that the history passed its share of the
 * room, it was cut to half of that. The rest of the room is for this turn's sources and tools. */
static void cut_history(struct context *context, size_t share)
{
    Pb__ChatMessage *const *messages = context->messages;
    size_t tokens = message_tokens(messages[0]);
    size_t first = 1; /* that is kept, after the system message */
    for (size_t i = 1; i <= context->question; i++) {
        tokens += message_tokens(messages[i]);
        if (messages[i]->role != USER || tokens <= share)
            continue;
        /* A question goes with its answer, and the last such pair stays. */
        while (tokens > share / 2 && first + 2 < i) {
            tokens -= message_tokens(messages[first]) + message_tokens(messages[first + 1]);
            first += 2;
        }
    }
    if (first > 1)
        drop_oldest(context, first - 1);
}

/* Adds the messages from `first` on that have the same role, as one. Gives the place after them. */
static size_t add_joined(struct context *context, const Pb__Task *task, size_t first)
{
    Pb__Message__Role role = task->transcript[first]->role;
    struct buf joined = { 0 };
    buf_puts(&joined, task->transcript[first]->text);
    size_t next = first + 1;
    for (; next < task->n_transcript && task->transcript[next]->role == role; next++) {
        /* An unanswered message that cannot fit must not block all that come after it. */
        if (joined.len / BYTES_PER_TOKEN > context->room / 2) {
            buf_truncate(&joined, utf8_prefix(buf_slice(&joined), SHORT_BYTES).len);
            tell_of_history(context);
        }
        buf_printf(&joined, "\n\n%s", task->transcript[next]->text);
    }
    const char *text = arena_take(context->arena, &joined);
    context_add(context, role == PB__MESSAGE__ROLE__USER ? USER : ASSISTANT, text);
    return next;
}

/* Many chat templates want the roles to alternate, starting with the user. */
void context_begin(struct context *context, const Pb__Task *task, const char *system_prompt,
                   size_t room, bool with_sources, struct arena *arena)
{
    *context = (struct context){ .arena = arena, .room = room };
    context_add(context, PB__CHAT_MESSAGE__ROLE__SYSTEM, system_prompt);
    if (task->n_transcript > 0 && task->transcript[0]->role != PB__MESSAGE__ROLE__USER)
        context_add(context, USER, "(The conversation so far follows.)");
    for (size_t next = 0; next < task->n_transcript;)
        next = add_joined(context, task, next);
    context->question = context->count - 1;
    size_t fifths_for_history = with_sources ? 2 : 3;
    cut_history(context, room * fifths_for_history / 5);
    if (task->transcript_cut)
        tell_of_history(context);
}

/* Drops the older half of the exchanges, if there are more than `keep`. */
static bool halve_history(struct context *context, size_t keep)
{
    size_t exchanges = (context->question - 1) / 2;
    if (exchanges <= keep)
        return false;
    size_t dropped = (exchanges + 1) / 2;
    drop_oldest(context, 2 * dropped);
    return true;
}

/* Of those before `end`, but for the system message and what was just asked. */
static bool halve_longest(struct context *context, size_t end)
{
    size_t longest = 0;
    size_t len = SHORT_BYTES;
    for (size_t i = 1; i < end; i++) {
        bool asked = i >= context->question && context->messages[i]->role == USER;
        size_t this_len = strlen(context->messages[i]->text);
        if (!asked && this_len > len) {
            longest = i;
            len = this_len;
        }
    }
    if (longest == 0)
        return false;
    struct slice kept = utf8_prefix(slice_of(context->messages[longest]->text), len / 2);
    context->messages[longest]->text = arena_printf(
        context->arena, "%.*s\n[The rest was left out, to fit.]", (int)kept.len, kept.ptr);
    if (longest < context->question) {
        tell_of_history(context);
    } else if (!context->told_of_results) {
        context->told_of_results = true;
        door_activity(PB__ACTIVITY__KIND__SHORTENED_HISTORY, "what it had read", "");
    }
    return true;
}

/* Gives up what is missed least. The last exchange and the newest message go only at the end. */
static bool shorten(struct context *context)
{
    if (halve_history(context, 1))
        return true;
    if (halve_longest(context, context->count - 1))
        return true;
    if (halve_history(context, 0))
        return true;
    return halve_longest(context, context->count);
}

bool context_fit(struct context *context)
{
    while (context_tokens(context) > context->room)
        if (!shorten(context))
            return false;
    return true;
}
