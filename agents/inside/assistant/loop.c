#include "agents/inside/assistant/loop.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "agents/inside/assistant/ask.h"
#include "agents/inside/assistant/prompt.h"
#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/file_tools.h"
#include "base/utf8.h"

enum { ROUNDS_MAX = 12, MISTAKES_MAX = 3, DRAFT_TOKENS = 1500 };

static const char repeated[] = "You made this call already; its result is above. Use it to answer.";

/* What is left for the messages, once the answer and the list of tools have their share. */
static size_t room_for_messages(size_t context_tokens, const struct tool *tools)
{
    enum { ANSWER_TOKENS_KEPT = 2048, TOKENS_AROUND_A_TOOL = 20 };
    size_t taken = MIN(context_tokens / 4, ANSWER_TOKENS_KEPT);
    for (const struct tool *tool = tools; tool != NULL && tool->name != NULL; tool++)
        taken += TOKENS_AROUND_A_TOOL + tokens_in(tool->description) + tokens_in(tool->parameters);
    size_t most_taken = context_tokens * 2 / 3; /* however small the context is */
    return context_tokens - MIN(taken, most_taken);
}

void loop_begin(struct loop *loop, const Pb__Task *task, const struct tool *tools,
                bool with_sources, struct arena *arena)
{
    *loop = (struct loop){ .task = task, .arena = arena, .tools = tools, .found = "", .said = "" };
    size_t room = room_for_messages(task->context_tokens, tools);
    context_begin(&loop->context, task, prompt_for(task, arena), room, with_sources, arena);
}

void loop_give_sources(struct loop *loop, struct sources sources)
{
    Pb__ChatMessage *question = loop->context.messages[loop->context.question];
    for (size_t i = 0; i < sources.count; i++)
        evidence_add(sources.items[i]);
    loop->found = prompt_for_sources(loop->task, sources, loop->arena);
    question->text =
        prompt_for_question(loop->task, sources, loop->found, question->text, loop->arena);
}

/* Some models wrap the object in a string, and some leave it out. NULL if it is no object. */
static json_t *parse_arguments(const char *text)
{
    if (text[0] == '\0')
        return json_object();
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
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

static bool is_same_call(const Pb__ToolCall *a, const Pb__ToolCall *b)
{
    return strcmp(a->name, b->name) == 0 && strcmp(a->arguments, b->arguments) == 0;
}

/* Earlier in this turn. The call itself is in the context already, so the search ends there. */
static bool was_called(const struct loop *loop, const Pb__ToolCall *call)
{
    for (size_t i = loop->context.question; i < loop->context.count; i++) {
        const Pb__ChatMessage *message = loop->context.messages[i];
        for (size_t j = 0; j < message->n_calls; j++) {
            if (message->calls[j] == call)
                return false;
            if (is_same_call(message->calls[j], call))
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

/* Broken arguments in the history would make a server refuse every later request. With their keys
 * in order, a repeated call can be known by its text. */
static void tidy_call(struct loop *loop, Pb__ToolCall *wanted, const json_t *arguments)
{
    char *valid = NULL;
    if (arguments != NULL)
        valid = json_dumps(arguments, JSON_COMPACT | JSON_SORT_KEYS);
    wanted->arguments = arena_strdup(loop->arena, valid != NULL ? valid : "{}");
    free(valid);
    if (wanted->id[0] == '\0')
        wanted->id = arena_printf(loop->arena, "call%05zu", loop->context.count);
}

/* False if the call was the model's mistake, which the result then explains. */
static bool try_call(const struct loop *loop, const Pb__ToolCall *wanted, struct tool_call *call)
{
    const struct tool *tool = find_tool(loop, wanted->name, &call->result);
    if (tool == NULL)
        return false;
    if (call->arguments == NULL) {
        buf_printf(&call->result, "Error: the arguments must be a JSON object like %s",
                   tool->parameters);
        return false;
    }
    if (was_called(loop, wanted)) {
        buf_puts(&call->result, repeated);
        return false;
    }
    tool->run(call);
    return true;
}

/* Adds the result to the context. False if the call was the model's mistake. */
static bool run_call(struct loop *loop, Pb__ToolCall *wanted, size_t budget)
{
    struct tool_call call = { .task = loop->task, .budget = budget, .arena = loop->arena };
    call.arguments = parse_arguments(wanted->arguments);
    tidy_call(loop, wanted, call.arguments);
    bool ran = try_call(loop, wanted, &call);
    const char *result = utf8_repaired(loop->arena, buf_slice(&call.result));
    Pb__ChatMessage *message = context_add(&loop->context, PB__CHAT_MESSAGE__ROLE__TOOL, result);
    message->call_id = wanted->id;
    json_decref(call.arguments);
    buf_free(&call.result);
    return ran;
}

/* Gives how many were the model's mistakes. */
static int run_calls(struct loop *loop, const struct answer *answer)
{
    enum { LEAST_BYTES = 200 };
    /* The room is in tokens, of about three bytes. As many bytes are a third of it. */
    size_t share = loop->context.room / answer->call_count;
    size_t budget = MIN(share + LEAST_BYTES, TOOL_RESULT_MAX);
    int mistakes = 0;
    for (size_t i = 0; i < answer->call_count; i++)
        if (!run_call(loop, answer->calls[i], budget))
            mistakes++;
    return mistakes;
}

/* A model that is stuck goes on calling for as long as it sees calls. So this turn becomes one
 * plain message: what its tools found, newest first, and the question. */
static void ask_without_tools(struct loop *loop)
{
    struct context *context = &loop->context;
    Pb__ChatMessage *question = context->messages[context->question];
    struct tool_call found = { .task = loop->task,
                               .budget = MIN(context->room, TOOL_RESULT_MAX),
                               .arena = loop->arena };
    if (loop->task->n_folders > 0 && loop->found[0] == '\0')
        files_read_best(&found, question->text);
    for (; context->count - 1 > context->question; context->count--) {
        const Pb__ChatMessage *last = context->messages[context->count - 1];
        if (last->role == PB__CHAT_MESSAGE__ROLE__TOOL && strcmp(last->text, repeated) != 0)
            buf_printf(&found.result, "\n\n%s", last->text);
    }
    size_t half_the_room = context->room * BYTES_PER_TOKEN / 2;
    struct slice kept = utf8_prefix(buf_slice(&found.result), half_the_room);
    question->text = arena_printf(
        loop->arena, "%s\n\nThat is all that was found. Use it to answer this, in words: %s",
        utf8_repaired(loop->arena, kept), question->text);
    buf_free(&found.result);
    loop->tools = NULL;
}

const char *loop_run(struct loop *loop)
{
    int mistakes = 0;
    for (int round = 1;; round++) {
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
        mistakes += run_calls(loop, &answer);
        if (round == ROUNDS_MAX || mistakes >= MISTAKES_MAX)
            ask_without_tools(loop);
    }
}

const char *loop_draft(struct loop *loop, const char *request, const char *notes)
{
    struct context *context = &loop->context;
    Pb__ChatMessage *question = context->messages[context->question];
    if (notes != NULL) {
        bool is_blank = slice_trim(slice_of(notes)).len == 0;
        context_add(context, PB__CHAT_MESSAGE__ROLE__ASSISTANT, is_blank ? "Done." : notes);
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
