#include "agents/inside/assistant/loop.h"

#include <stdlib.h>
#include <string.h>

#include "agents/inside/assistant/prompt.h"
#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/file_tools.h"
#include "base/utf8.h"
#include "schemas/json_tokens.h"

enum { ROUNDS_MAX = 12, CALLS_PER_ROUND = 6, MISTAKES_MAX = 3, DRAFT_TOKENS = 1500 };

/* A server that cannot parse a call leaves it in the text, in this form. */
static const char call_mark[] = "<tool_call>";
static const char repeated[] = "You made this call already; its result is above. Use it to answer.";

struct answer {
    struct buf text;
    bool tools_refused;
    bool shown; /* to the person, with all that may follow */
    Pb__ToolCall **calls;
    size_t call_count;
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

void loop_begin(struct loop *loop, const Pb__Task *task, const struct tool *tools,
                bool with_sources, struct arena *arena)
{
    size_t size = task->context_tokens, taken = smaller(size / 4, 2048); /* for the answer */
    for (const struct tool *tool = tools; tool != NULL && tool->name != NULL; tool++)
        taken += 20 + tokens_in(tool->description) + tokens_in(tool->parameters);
    *loop = (struct loop){ .task = task, .arena = arena, .tools = tools, .found = "", .said = "" };
    context_begin(&loop->context, task, prompt_for(task, arena),
                  size - smaller(taken, size * 2 / 3), with_sources, arena);
}

void loop_give_sources(struct loop *loop, struct sources sources)
{
    Pb__ChatMessage *question = loop->context.messages[loop->context.question];
    for (size_t i = 0; i < sources.count; i++)
        evidence_add(sources.items[i]);
    loop->found = prompt_for_sources(loop->task, sources, loop->arena);
    question->text = prompt_for_question(loop->task, loop->found, question->text, loop->arena);
}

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
    completion.max_tokens = (uint32_t)smaller(loop->max_tokens, loop->task->context_tokens / 4);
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

/* Holds back white space, and what may turn out to be a call. */
static void show_text(struct loop *loop, struct answer *answer, bool finished)
{
    struct slice start = slice_trim(buf_slice(&answer->text));
    bool may_be_call = strncmp(start.ptr, call_mark, smaller(start.len, strlen(call_mark))) == 0;
    if (answer->shown || !loop->stream || start.len == 0 ||
        (may_be_call && (!finished || start.len >= strlen(call_mark))))
        return;
    if (loop->spoke)
        door_text("\n\n");
    door_adopt_text();
    answer->shown = true;
    loop->spoke = true;
}

/* A small model can say one thing over and over, for minutes, until it reaches its limit. */
static bool goes_round_in_circles(const struct loop *loop, struct slice text)
{
    enum { END_BYTES = 80, REPEATS_MAX = 4 };
    if (!loop->task->without_tools || text.len < END_BYTES)
        return false;
    const char *end = text.ptr + text.len - END_BYTES;
    struct slice rest = text;
    for (int repeats = 0; repeats <= REPEATS_MAX; repeats++) {
        const char *found = memmem(rest.ptr, rest.len, end, END_BYTES);
        if (found == NULL)
            return false;
        rest = slice_skip(rest, (size_t)(found - rest.ptr) + END_BYTES);
    }
    return true;
}

/* False if the prompt was too long for the server, though not by our own count, or if the server
 * refused the tools. */
static bool hear_model(struct loop *loop, struct answer *answer)
{
    for (struct arena own = { 0 };; arena_free(&own)) {
        Pb__ModelEvent *event = door_model_event(&own);
        if (event->body_case == PB__MODEL_EVENT__BODY_TEXT) {
            buf_puts(&answer->text, event->text->text);
            show_text(loop, answer, false);
            if (goes_round_in_circles(loop, buf_slice(&answer->text)))
                door_give_up(PB__GIVE_UP__REASON__NO_ANSWER, "");
            continue;
        }
        arena_adopt(loop->arena, &own);
        if (event->body_case == PB__MODEL_EVENT__BODY_END) {
            answer->calls = event->end->calls;
            answer->call_count = smaller(event->end->n_calls, CALLS_PER_ROUND);
            loop->out_of_room = event->end->out_of_room;
            if (event->end->prompt_was_cut)
                door_activity(
                    PB__ACTIVITY__KIND__SHORTENED_HISTORY, "this conversation",
                    "the model server seems to have dropped a part; raise its context size");
            return true;
        }
        answer->tools_refused = event->tools_refused;
        bool too_long = error_from_name(event->failure->code) == ERR_MODEL_CONTEXT;
        if (answer->shown || !(too_long || answer->tools_refused))
            door_give_up(PB__GIVE_UP__REASON__MODEL_FAILED, "");
        return false;
    }
}

static void add_written_call(struct loop *loop, struct answer *answer, json_t *call)
{
    json_t *arguments = json_object_get(call, "arguments");
    const char *name = json_string_value(json_object_get(call, "name"));
    char *dumped = json_dumps(arguments, JSON_COMPACT | JSON_ENCODE_ANY);
    Pb__ToolCall *made = codec_new(&pb__tool_call__descriptor, loop->arena);
    made->name = arena_strdup(loop->arena, name ? name : "unknown");
    made->arguments = arena_strdup(loop->arena, dumped ? dumped : "");
    free(dumped);
    ARENA_PUSH(loop->arena, answer->calls, answer->call_count, made);
}

static void take_written_calls(struct loop *loop, struct answer *answer)
{
    struct slice text = slice_trim(buf_slice(&answer->text));
    if (answer->call_count > 0 || loop->out_of_room || !slice_starts(text, call_mark))
        return;
    json_t *written = json_loads(text.ptr + strlen(call_mark), JSON_DISABLE_EOF_CHECK, NULL);
    for (size_t i = 0; i < smaller(json_array_size(written), CALLS_PER_ROUND); i++)
        add_written_call(loop, answer, json_array_get(written, i));
    if (answer->call_count == 0)
        add_written_call(loop, answer, written);
    json_decref(written);
    buf_truncate(&answer->text, 0);
}

static void ask_model(struct loop *loop, struct answer *answer)
{
    for (int tries = 0;; tries++) {
        if (!context_fit(&loop->context) || tries > 3)
            door_give_up(PB__GIVE_UP__REASON__TOO_LONG, "");
        buf_truncate(&answer->text, 0);
        send_request(loop);
        if (hear_model(loop, answer))
            break;
        loop->tools_refused = answer->tools_refused;
        if (loop->tools_refused)
            return;
        loop->context.room = context_tokens(&loop->context) * 2 / 3;
    }
    take_written_calls(loop, answer);
    show_text(loop, answer, true);
}

/* Some models wrap the object in a string, and some leave it out. NULL if it is no object. */
static json_t *parse_arguments(const char *text)
{
    json_t *value = text[0] != '\0' ? json_loads(text, JSON_DECODE_ANY, NULL) : json_object();
    if (json_is_string(value)) {
        json_t *inner = json_loads(json_string_value(value), 0, NULL);
        json_decref(value);
        value = inner;
    }
    if (json_is_object(value))
        return value;
    json_decref(value);
    return NULL;
}

static bool was_called(const struct loop *loop, const Pb__ToolCall *call)
{
    for (size_t i = loop->context.question; i < loop->context.count; i++) {
        const Pb__ChatMessage *message = loop->context.messages[i];
        for (size_t j = 0; j < message->n_calls; j++) {
            if (message->calls[j] == call)
                return false;
            if (strcmp(message->calls[j]->name, call->name) == 0 &&
                strcmp(message->calls[j]->arguments, call->arguments) == 0)
                return true;
        }
    }
    return false;
}

static const struct tool *find_tool(const struct loop *loop, const char *name,
                                    struct buf *complaint)
{
    for (const struct tool *tool = loop->tools; tool->name != NULL; tool++)
        if (strcmp(tool->name, name) == 0)
            return tool;
    buf_puts(complaint, "Error: there is no such tool. The tools are:");
    for (const struct tool *tool = loop->tools; tool->name != NULL; tool++)
        buf_printf(complaint, " %s", tool->name);
    return NULL;
}

/* Adds the result to the context. False if the call was the model's mistake. */
static bool run_call(struct loop *loop, Pb__ToolCall *wanted, size_t budget)
{
    struct tool_call call = {
        loop->task, parse_arguments(wanted->arguments), budget, loop->arena, { 0 }
    };
    /* Broken arguments in the history would make a server refuse every later request. */
    char *valid = call.arguments ? json_dumps(call.arguments, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    wanted->arguments = arena_strdup(loop->arena, valid ? valid : "{}");
    free(valid);
    if (wanted->id[0] == '\0')
        wanted->id = arena_printf(loop->arena, "call%05zu", loop->context.count);

    const struct tool *tool = find_tool(loop, wanted->name, &call.result);
    bool usable = tool != NULL && call.arguments != NULL && !was_called(loop, wanted);
    if (usable)
        tool->run(&call);
    else if (tool != NULL && call.arguments == NULL)
        buf_printf(&call.result, "Error: the arguments must be a JSON object like %s",
                   tool->parameters);
    else if (tool != NULL)
        buf_puts(&call.result, repeated);
    context_add(&loop->context, PB__CHAT_MESSAGE__ROLE__TOOL,
                utf8_repaired(loop->arena, buf_slice(&call.result)))
        ->call_id = wanted->id;
    json_decref(call.arguments);
    buf_free(&call.result);
    return usable;
}

/* A model that is stuck goes on calling for as long as it sees calls. So this turn becomes one
 * plain message: what its tools found, newest first, and the question. */
static void ask_without_tools(struct loop *loop)
{
    struct context *context = &loop->context;
    Pb__ChatMessage *question = context->messages[context->question];
    struct tool_call found = {
        loop->task, NULL, smaller(context->room, TOOL_RESULT_MAX), loop->arena, { 0 }
    };
    if (loop->task->n_folders > 0 && loop->found[0] == '\0')
        files_read_best(&found, question->text);
    for (; context->count - 1 > context->question; context->count--) {
        const Pb__ChatMessage *last = context->messages[context->count - 1];
        if (last->role == PB__CHAT_MESSAGE__ROLE__TOOL && strcmp(last->text, repeated) != 0)
            buf_printf(&found.result, "\n\n%s", last->text);
    }
    question->text = arena_printf(
        loop->arena, "%s\n\nThat is all that was found. Use it to answer this, in words: %s",
        utf8_repaired(loop->arena, utf8_prefix(buf_slice(&found.result), context->room * 3 / 2)),
        question->text);
    buf_free(&found.result);
    loop->tools = NULL;
}

const char *loop_run(struct loop *loop)
{
    for (int round = 0, mistakes = 0;; round++) {
        struct answer answer = { 0 };
        ask_model(loop, &answer);
        const char *text = arena_take(loop->arena, &answer.text);
        if (answer.shown)
            loop->said = arena_printf(loop->arena, "%s%s\n\n", loop->said, text);
        if (answer.call_count == 0 || loop->tools == NULL)
            return text;
        Pb__ChatMessage *message =
            context_add(&loop->context, PB__CHAT_MESSAGE__ROLE__ASSISTANT, text);
        message->calls = answer.calls;
        message->n_calls = answer.call_count;
        /* A third of the room, at three bytes a token. */
        size_t budget = smaller(loop->context.room / answer.call_count + 200, TOOL_RESULT_MAX);
        for (size_t i = 0; i < answer.call_count; i++)
            mistakes += !run_call(loop, answer.calls[i], budget);
        if (round + 1 == ROUNDS_MAX || mistakes >= MISTAKES_MAX)
            ask_without_tools(loop);
    }
}

const char *loop_draft(struct loop *loop, const char *request, const char *notes)
{
    struct context *context = &loop->context;
    Pb__ChatMessage *question = context->messages[context->question];
    if (notes != NULL) {
        context_add(context, PB__CHAT_MESSAGE__ROLE__ASSISTANT,
                    slice_trim(slice_of(notes)).len > 0 ? notes : "Done.");
        question = context_add(context, PB__CHAT_MESSAGE__ROLE__USER, "");
    }
    if (loop->task->answer_schema[0] != '\0') {
        /* Small models pick words from the usual system message too. */
        context->messages[0]->text = "You pick search terms, and never invent one.";
        loop->tools = NULL;
        loop->schema = loop->task->answer_schema;
    }
    question->text = prompt_for_draft(loop->task, request, loop->arena);
    if (notes == NULL)
        question->text = arena_printf(loop->arena, "%s%s", loop->found, question->text);
    loop->max_tokens = DRAFT_TOKENS;
    const char *text = loop_run(loop);
    if (loop->out_of_room)
        door_give_up(PB__GIVE_UP__REASON__OUT_OF_ROOM, "");
    return text;
}
