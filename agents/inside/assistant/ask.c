#include "agents/inside/assistant/ask.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "agents/inside/assistant/circles.h"
#include "schemas/json_tokens.h"

enum { CALLS_PER_ROUND = 6, SHORTENINGS_MAX = 3 };

/* A server that cannot parse a call leaves it in the text, in this form. */
static const char call_mark[] = "<tool_call>";

static void add_schema(const char *text, struct arena *arena, Pb__JsonToken ***tokens,
                       size_t *count)
{
    json_t *schema = json_loads(text, 0, NULL);
    if (schema == NULL)
        door_give_up(PB__GIVE_UP__REASON__BROKEN, "a schema is not JSON");
    json_to_tokens(schema, arena, tokens, count);
    json_decref(schema);
}

static void send_request(const struct loop *loop)
{
    struct arena arena = { 0 };
    Pb__Completion completion = PB__COMPLETION__INIT;
    completion.exact = loop->found[0] != '\0' && !loop->task->again;
    completion.messages = loop->context.messages;
    completion.n_messages = loop->context.count;
    completion.max_tokens = MIN(loop->max_tokens, loop->task->context_tokens / 4);
    for (const struct tool *known = loop->tools; known != NULL && known->name != NULL; known++) {
        Pb__Tool *tool = codec_new(&pb__tool__descriptor, &arena);
        tool->name = known->name;
        tool->description = known->description;
        add_schema(known->parameters, &arena, &tool->parameters, &tool->n_parameters);
        ARENA_PUSH(&arena, completion.tools, completion.n_tools, tool);
    }
    if (loop->schema != NULL)
        add_schema(loop->schema, &arena, &completion.answer_schema, &completion.n_answer_schema);
    door_complete(&completion);
    arena_free(&arena);
}

/* While the text is still coming, "<too" may be the start of one. */
static bool may_be_call(struct slice text, bool finished)
{
    if (slice_starts(text, call_mark))
        return true;
    if (finished || text.len >= strlen(call_mark))
        return false;
    return strncmp(text.ptr, call_mark, text.len) == 0;
}

/* Holds back white space, and what may turn out to be a call. */
static void show_text(struct loop *loop, struct answer *answer, bool finished)
{
    if (answer->shown || !loop->stream)
        return;
    struct slice text = slice_trim(buf_slice(&answer->text));
    if (text.len == 0 || may_be_call(text, finished))
        return;
    if (loop->spoke)
        door_text("\n\n");
    door_adopt_text();
    answer->shown = true;
    loop->spoke = true;
}

static void hear_text(struct loop *loop, struct answer *answer, const char *text)
{
    buf_puts(&answer->text, text);
    show_text(loop, answer, false);
    if (loop->task->without_tools && goes_round_in_circles(buf_slice(&answer->text)))
        door_give_up(PB__GIVE_UP__REASON__NO_ANSWER, "");
}

static void hear_end(struct loop *loop, struct answer *answer, const Pb__ModelEvent *event)
{
    answer->calls = event->end->calls;
    answer->call_count = MIN(event->end->n_calls, CALLS_PER_ROUND);
    loop->out_of_room = event->end->out_of_room;
    if (event->end->prompt_was_cut)
        door_activity(PB__ACTIVITY__KIND__SHORTENED_HISTORY, "this conversation",
                      "the model server seems to have dropped a part; raise its context size");
}

/* It ends the turn, unless another try could go better and the person has seen nothing yet. */
static void hear_failure(struct answer *answer, const Pb__ModelEvent *event)
{
    answer->tools_refused = event->tools_refused;
    bool too_long = error_from_name(event->failure->code) == ERR_MODEL_CONTEXT;
    bool can_be_mended = too_long || answer->tools_refused;
    if (answer->shown || !can_be_mended)
        door_give_up(PB__GIVE_UP__REASON__MODEL_FAILED, "");
}

/* False if the prompt was too long for the server, though not by our own count, or if the server
 * refused the tools. */
static bool hear_model(struct loop *loop, struct answer *answer)
{
    struct arena own = { 0 };
    Pb__ModelEvent *event = door_model_event(&own);
    while (event->body_case == PB__MODEL_EVENT__BODY_TEXT) {
        hear_text(loop, answer, event->text->text);
        arena_free(&own);
        event = door_model_event(&own);
    }
    arena_adopt(loop->arena, &own); /* the last event holds the calls, which must last */
    if (event->body_case != PB__MODEL_EVENT__BODY_END) {
        hear_failure(answer, event);
        return false;
    }
    hear_end(loop, answer, event);
    return true;
}

static void add_written_call(struct loop *loop, struct answer *answer, json_t *call)
{
    json_t *arguments = json_object_get(call, "arguments");
    const char *name = json_string_value(json_object_get(call, "name"));
    char *dumped = json_dumps(arguments, JSON_COMPACT | JSON_ENCODE_ANY);
    Pb__ToolCall *made = codec_new(&pb__tool_call__descriptor, loop->arena);
    made->name = arena_strdup(loop->arena, name != NULL ? name : "unknown");
    made->arguments = arena_strdup(loop->arena, dumped != NULL ? dumped : "");
    free(dumped);
    ARENA_PUSH(loop->arena, answer->calls, answer->call_count, made);
}

/* The mark is followed by a list of calls, or by one alone. */
static void take_written_calls(struct loop *loop, struct answer *answer)
{
    struct slice text = slice_trim(buf_slice(&answer->text));
    if (answer->call_count > 0 || loop->out_of_room || !slice_starts(text, call_mark))
        return;
    json_t *written = json_loads(text.ptr + strlen(call_mark), JSON_DISABLE_EOF_CHECK, NULL);
    for (size_t i = 0; i < json_array_size(written) && i < CALLS_PER_ROUND; i++)
        add_written_call(loop, answer, json_array_get(written, i));
    if (answer->call_count == 0)
        add_written_call(loop, answer, written);
    json_decref(written);
    buf_truncate(&answer->text, 0);
}

void ask_model(struct loop *loop, struct answer *answer)
{
    for (int tries = 0;; tries++) {
        if (!context_fit(&loop->context) || tries > SHORTENINGS_MAX)
            door_give_up(PB__GIVE_UP__REASON__TOO_LONG, "");
        buf_truncate(&answer->text, 0);
        send_request(loop);
        if (hear_model(loop, answer))
            break;
        loop->tools_refused = answer->tools_refused;
        if (loop->tools_refused)
            return;
        /* The server counts more tokens than we do, so a third goes. */
        loop->context.room = context_tokens(&loop->context) * 2 / 3;
    }
    take_written_calls(loop, answer);
    show_text(loop, answer, true);
}
