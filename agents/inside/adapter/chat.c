#include "agents/inside/adapter/chat.h"

#include <stdlib.h>
#include <time.h>

#include "agents/inside/adapter/turn.h"
#include "schemas/json_tokens.h"

enum { BYTES_PER_TOKEN = 4 };

static const struct {
    const char *name;
    Pb__ChatMessage__Role role;
} roles[] = {
    { "system", PB__CHAT_MESSAGE__ROLE__SYSTEM },
    { "developer", PB__CHAT_MESSAGE__ROLE__SYSTEM },
    { "assistant", PB__CHAT_MESSAGE__ROLE__ASSISTANT },
    { "tool", PB__CHAT_MESSAGE__ROLE__TOOL },
};

static const char *read_content(const json_t *message, struct arena *arena)
{
    const json_t *parts = json_object_get(message, "content");
    if (!json_is_array(parts))
        return text_at(message, "content");
    struct buf text = { 0 };
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const char *part = json_string_value(json_object_get(json_array_get(parts, i), "text"));
        buf_printf(&text, "%s%s", i > 0 ? "\n" : "", part ? part : "[Left out: this is not text.]");
    }
    return arena_take(arena, &text);
}

/* Broken arguments in the history would make a server refuse every later request. */
static Pb__ToolCall *read_call(const json_t *written, struct arena *arena)
{
    const json_t *function = json_object_get(written, "function");
    json_t *arguments = object_parse(slice_of(text_at(function, "arguments")));
    Pb__ToolCall *call = codec_new(&pb__tool_call__descriptor, arena);
    call->id = text_at(written, "id");
    call->name = text_at(function, "name");
    call->arguments = arguments != NULL ? text_at(function, "arguments") : "{}";
    json_decref(arguments);
    return call;
}

static Pb__ChatMessage *read_message(const json_t *written, struct arena *arena)
{
    Pb__ChatMessage *message = codec_new(&pb__chat_message__descriptor, arena);
    message->role = PB__CHAT_MESSAGE__ROLE__USER;
    for (size_t i = 0; i < COUNT(roles); i++)
        if (text_is(written, "role", roles[i].name))
            message->role = roles[i].role;
    message->text = read_content(written, arena);
    message->call_id = text_at(written, "tool_call_id");
    const json_t *calls = json_object_get(written, "tool_calls");
    for (size_t i = 0; i < json_array_size(calls); i++)
        ARENA_PUSH(arena, message->calls, message->n_calls,
                   read_call(json_array_get(calls, i), arena));
    return message;
}

static void read_tools(const json_t *tools, Pb__Completion *completion, struct arena *arena)
{
    for (size_t i = 0; i < json_array_size(tools); i++) {
        const json_t *function = json_object_get(json_array_get(tools, i), "function");
        if (!json_is_object(function))
            continue;
        Pb__Tool *tool = codec_new(&pb__tool__descriptor, arena);
        tool->name = text_at(function, "name");
        tool->description = text_at(function, "description");
        json_t *schema = json_object_get(function, "parameters");
        if (json_is_object(schema))
            json_to_tokens(schema, arena, &tool->parameters, &tool->n_parameters);
        ARENA_PUSH(arena, completion->tools, completion->n_tools, tool);
    }
}

/* Agents ask for what hosted models allow, and some servers count that against the context. */
static uint32_t read_max_tokens(const json_t *request)
{
    const json_t *given = json_object_get(request, "max_completion_tokens");
    json_int_t wanted = json_integer_value(given ? given : json_object_get(request, "max_tokens"));
    uint32_t most = turn.task->context_tokens / 4;
    return wanted > 0 && wanted < most ? (uint32_t)wanted : most;
}

Pb__Completion *chat_read(const json_t *request, struct arena *arena)
{
    Pb__Completion *completion = codec_new(&pb__completion__descriptor, arena);
    const json_t *messages = json_object_get(request, "messages");
    for (size_t i = 0; i < json_array_size(messages); i++)
        ARENA_PUSH(arena, completion->messages, completion->n_messages,
                   read_message(json_array_get(messages, i), arena));
    if (!text_is(request, "tool_choice", "none"))
        read_tools(json_object_get(request, "tools"), completion, arena);
    const json_t *format = json_object_get(request, "response_format");
    json_t *schema = json_object_get(json_object_get(format, "json_schema"), "schema");
    if (json_is_object(schema))
        json_to_tokens(schema, arena, &completion->answer_schema, &completion->n_answer_schema);
    completion->max_tokens = read_max_tokens(request);
    return completion;
}

static json_t *envelope(bool stream, json_t *message, const char *finish)
{
    return json_pack("{ss ss sI ss s[{si so ss?}]}", "id", "chatcmpl-airlock", "object",
                     stream ? "chat.completion.chunk" : "chat.completion", "created",
                     (json_int_t)time(NULL), "model", CHAT_MODEL, "choices", "index", 0,
                     stream ? "delta" : "message", message, "finish_reason", finish);
}

static json_t *message_of(const char *text)
{
    return json_pack("{ss ss}", "role", "assistant", "content", text);
}

json_t *chat_text(const char *text)
{
    return envelope(true, message_of(text), NULL);
}

/* Some servers repeat ids or give none, and Hermes drops a result whose id it has seen. */
static json_t *unique_id(const char *given)
{
    static json_t *used; /* only the thread that holds the request is here */
    if (used == NULL)
        used = json_pack("{sb}", "", true);
    json_t *id = json_object_get(used, given) == NULL
                     ? json_string(given)
                     : json_sprintf("own%06zu", json_object_size(used));
    json_object_set_new(used, json_string_value(id), json_true());
    return id;
}

static json_t *write_calls(const Pb__CompletionEnd *end)
{
    json_t *calls = json_array();
    for (size_t i = 0; i < end->n_calls; i++) {
        const Pb__ToolCall *call = end->calls[i];
        json_t *id = unique_id(call->id);
        json_array_append_new(calls, json_pack("{si so ss s{ss ss}}", "index", (int)i, "id", id,
                                               "type", "function", "function", "name", call->name,
                                               "arguments", call->arguments));
    }
    return calls;
}

json_t *chat_end(struct chat_reply reply, const char *text, const Pb__CompletionEnd *end)
{
    json_t *message = message_of(text);
    if (end->n_calls > 0)
        json_object_set_new(message, "tool_calls", write_calls(end));
    json_t *whole = envelope(reply.stream, message,
                             end->out_of_room   ? "length"
                             : end->n_calls > 0 ? "tool_calls"
                                                : "stop");
    int read = (int)(reply.prompt_bytes / BYTES_PER_TOKEN);
    int written = (int)(reply.reply_bytes / BYTES_PER_TOKEN) + 1;
    json_object_set_new(whole, "usage",
                        json_pack("{si si si}", "prompt_tokens", read, "completion_tokens", written,
                                  "total_tokens", read + written));
    return whole;
}
