/* Builds the request. An agent supplies strings and schemas; every other key is chosen here. */
#include <stdlib.h>
#include <string.h>

#include "agents/brokers/model/model.h"
#include "schemas/json_tokens.h"

enum { PARTS_MAX = 100000, TOOLS_MAX = 256, TOOL_NAME_MAX = 128 };
#define TOOL_NAME_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
enum { THOUGHT_TOKENS = 25000 }; /* what OpenAI advises to set aside */

/* Every keyword that can name another document starts with $, in whatever case or draft. One whose
 * value is an object holds definitions, or is the name of a property. */
static bool keyword_stays_inside(const char *key, const json_t *value)
{
    if (key[0] != '$' || json_is_object(value))
        return true;
    if (strcmp(key, "$comment") == 0)
        return true;
    if (strcmp(key, "$ref") != 0)
        return false;
    const char *reference = json_string_value(value);
    if (reference == NULL)
        return false;
    return strcmp(reference, "#") == 0 || slice_starts(slice_of(reference), "#/");
}

/* A server may fetch what a schema refers to, which would give the local agent a way out. This is
 * false unless every reference in the schema points into the schema itself. */
static bool seal_schema(json_t *value)
{
    /* Ordinary tools carry this URL. Without it, no old draft applies in which "id" is a base. */
    if (json_is_string(json_object_get(value, "$schema")))
        json_object_del(value, "$schema");
    for (void *at = json_object_iter(value); at != NULL; at = json_object_iter_next(value, at)) {
        json_t *member = json_object_iter_value(at);
        if (!keyword_stays_inside(json_object_iter_key(at), member))
            return false;
        if (!seal_schema(member))
            return false;
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!seal_schema(json_array_get(value, i)))
            return false;
    return true;
}

static bool check_schema(json_t *schema, struct error *err)
{
    if (!json_is_object(schema))
        return fail(err, ERR_AGENT, "The assistant sent a malformed schema. Try again.");
    if (!seal_schema(schema))
        return fail(err, ERR_POLICY, "Blocked: the assistant sent a schema that points elsewhere.");
    return true;
}

static json_t *schema_from(Pb__JsonToken *const *untrusted_tokens, size_t count, struct error *err)
{
    json_t *schema;
    if (count > 0)
        schema = json_from_tokens(untrusted_tokens, count);
    else
        schema = json_pack("{ss s{}}", "type", "object", "properties");
    if (!check_schema(schema, err)) {
        json_decref(schema);
        return NULL;
    }
    return schema;
}

static bool add_tools(json_t *request, const Pb__Completion *untrusted, struct error *err)
{
    if (untrusted->n_tools == 0)
        return true;
    json_t *tools = json_array();
    json_object_set_new(request, "tools", tools);
    for (size_t i = 0; i < untrusted->n_tools; i++) {
        const Pb__Tool *tool = untrusted->tools[i];
        size_t len = strspn(tool->name, TOOL_NAME_CHARS);
        if (len == 0 || len > TOOL_NAME_MAX || tool->name[len] != '\0')
            return fail(err, ERR_AGENT, "The assistant offered a tool with a malformed name.");
        json_t *schema = schema_from(tool->parameters, tool->n_parameters, err);
        if (schema == NULL)
            return false;
        json_array_append_new(tools, json_pack("{ss s{ss ss so}}", "type", "function", "function",
                                               "name", tool->name, "description", tool->description,
                                               "parameters", schema));
    }
    return true;
}

static void start_paragraph(struct buf *text)
{
    if (text->len > 0)
        buf_puts(text, "\n\n");
}

/* A server that cannot hold a model to the schema can still show it to the model. */
static bool add_format(const struct model *model, json_t *request, const Pb__Completion *untrusted,
                       struct buf *system, struct error *err)
{
    if (untrusted->n_answer_schema == 0)
        return true;
    json_t *schema = schema_from(untrusted->answer_schema, untrusted->n_answer_schema, err);
    if (schema == NULL)
        return false;
    if (field_is_sent(model, FIELD_FORMAT)) {
        json_object_set_new(request, "response_format",
                            json_pack("{ss s{ss sO}}", "type", "json_schema", "json_schema", "name",
                                      "answer", "schema", schema));
        /* OpenRouter would otherwise pass the request to a provider that ignores the schema. */
        if (model->socket_file == NULL && strcasecmp(model->target.host, "openrouter.ai") == 0)
            json_object_set_new(request, "provider", json_pack("{sb}", "require_parameters", 1));
    } else {
        start_paragraph(system);
        buf_puts(system, "Answer only with JSON that fits this schema: ");
        char *text = json_dumps(schema, JSON_COMPACT);
        if (text != NULL)
            buf_puts(system, text);
        free(text);
    }
    json_decref(schema);
    return true;
}

static json_t *plain_message(const char *role, const char *text)
{
    return json_pack("{ss ss}", "role", role, "content", text);
}

static json_t *assistant_message(const Pb__ChatMessage *message)
{
    json_t *built = plain_message("assistant", message->text);
    if (message->n_calls == 0)
        return built;
    json_t *calls = json_array();
    for (size_t i = 0; i < message->n_calls; i++) {
        const Pb__ToolCall *call = message->calls[i];
        const char *arguments = call->arguments;
        if (arguments[0] == '\0')
            arguments = "{}";
        json_t *entry = json_pack("{ss ss s{ss ss}}", "id", call->id, "type", "function",
                                  "function", "name", call->name, "arguments", arguments);
        json_array_append_new(calls, entry);
    }
    json_object_set_new(built, "tool_calls", calls);
    return built;
}

static json_t *message_from(const Pb__ChatMessage *message)
{
    if (message->role == PB__CHAT_MESSAGE__ROLE__ASSISTANT)
        return assistant_message(message);
    if (message->role == PB__CHAT_MESSAGE__ROLE__TOOL)
        return json_pack("{ss ss ss}", "role", "tool", "tool_call_id", message->call_id, "content",
                         message->text);
    return plain_message("user", message->text);
}

/* Chat templates fail on a system message that is not first, so all are gathered into `system`. */
static bool add_messages(const struct model *model, json_t *messages,
                         const Pb__Completion *untrusted, struct buf *system, struct error *err)
{
    bool asked = false;
    bool ends_with_answer = false;
    for (size_t i = 0; i < untrusted->n_messages; i++) {
        const Pb__ChatMessage *message = untrusted->messages[i];
        if (message->role == PB__CHAT_MESSAGE__ROLE__SYSTEM) {
            start_paragraph(system);
            buf_puts(system, message->text);
            continue;
        }
        json_array_append_new(messages, message_from(message));
        if (message->role == PB__CHAT_MESSAGE__ROLE__USER)
            asked = true;
        ends_with_answer = message->role == PB__CHAT_MESSAGE__ROLE__ASSISTANT;
    }
    handback_add(model, messages);
    if (ends_with_answer) /* some servers would take it for the start of their own reply */
        json_array_append_new(messages, plain_message("user", "Continue."));
    if (!asked)
        return fail(err, ERR_AGENT, "The assistant left out your message. Try again.");
    return true;
}

void request_avoid_cache(const struct model *model, json_t *request)
{
    json_object_set_new(request, "cache_salt", json_string(model->salt + SALT_CHARS / 2));
    json_object_set_new(request, "cache_prompt", json_false());
}

/* The model can repeat its prompt to the agent, so the prompt gets one half of the secret and the
 * server's own field the other.
 *
 * This does not close the channel. The sides can still signal through the server's queue, and on
 * Ollama and LM Studio a chat template that puts tools first gets round the secret start. Texts for
 * the embedder get no secret start, since it would change their vectors. */
static void defend_cache(const struct model *model, json_t *request, struct buf *system)
{
    buf_printf(system, "[%.*s]", SALT_CHARS / 2, model->salt);
    request_avoid_cache(model, request);
}

/* Ollama takes each of these for 1 if it is left out, whatever the model's own setting. */
static void add_sampling(const struct model *model, json_t *request, bool exact)
{
    if (!field_is_sent(model, FIELD_TEMPERATURE))
        return;
    if (exact) {
        json_object_set_new(request, "temperature", json_integer(0));
    } else if (model_is_on_ollama(model)) {
        json_object_set_new(request, "temperature", json_real(model->temperature));
        json_object_set_new(request, "top_p", json_real(model->top_p));
    }
}

/* The agent's limit is meant for the answer, but servers count the model's thought against it. */
static void add_limit(const struct model *model, json_t *request, uint32_t max_tokens)
{
    if (max_tokens == 0)
        return;
    json_int_t limit = max_tokens;
    if (fields_leave_thought_room(model, max_tokens)) {
        if (model->info.context_tokens < CONTEXT_ROOMY)
            return; /* only the server knows what fits */
        limit += THOUGHT_TOKENS;
    }
    const char *key = "max_tokens";
    if (!field_is_sent(model, FIELD_MAX_TOKENS))
        key = "max_completion_tokens";
    json_object_set_new(request, key, json_integer(limit));
}

static void add_options(const struct model *model, json_t *request)
{
    if (model->name[0] != '\0')
        json_object_set_new(request, "model", json_string(model->name));
    if (field_is_sent(model, FIELD_USAGE))
        json_object_set_new(request, "stream_options", json_pack("{sb}", "include_usage", 1));
    if (field_is_sent(model, FIELD_NO_EFFORT))
        json_object_set_new(request, "reasoning_effort", json_string("none"));
    if (field_is_sent(model, FIELD_NO_THINKING))
        json_object_set_new(request, "chat_template_kwargs",
                            json_pack("{sb}", "enable_thinking", 0));
}

/* Each part costs far more memory as JSON than it did on the wire. */
static bool check_size(const Pb__Completion *untrusted, struct error *err)
{
    size_t parts = untrusted->n_messages + untrusted->n_answer_schema;
    for (size_t i = 0; i < untrusted->n_messages; i++)
        parts += untrusted->messages[i]->n_calls;
    for (size_t i = 0; i < untrusted->n_tools; i++)
        parts += untrusted->tools[i]->n_parameters;
    if (parts > PARTS_MAX || untrusted->n_tools > TOOLS_MAX)
        return fail(err, ERR_LIMIT,
                    "The assistant's request has more than 256 tools or 100,000 parts. Start a new "
                    "conversation.");
    return true;
}

static bool add_agents_parts(const struct model *model, json_t *request,
                             const Pb__Completion *untrusted, struct buf *system, struct error *err)
{
    if (!check_size(untrusted, err))
        return false;
    json_t *messages = json_object_get(request, "messages");
    if (!add_messages(model, messages, untrusted, system, err))
        return false;
    if (!add_tools(request, untrusted, err))
        return false;
    if (!add_format(model, request, untrusted, system, err))
        return false;
    if (system->len > 0)
        json_array_insert_new(messages, 0, plain_message("system", system->ptr));
    return true;
}

char *request_build(const struct model *model, const Pb__Completion *untrusted, struct error *err)
{
    json_t *request = json_pack("{sb s[]}", "stream", 1, "messages");
    struct buf system = { 0 };
    char *text = NULL;
    add_options(model, request);
    add_limit(model, request, untrusted->max_tokens);
    add_sampling(model, request, untrusted->exact);
    if (model->salt[0] != '\0')
        defend_cache(model, request, &system);
    if (add_agents_parts(model, request, untrusted, &system, err)) {
        text = json_dumps(request, JSON_COMPACT | JSON_REAL_PRECISION(15));
        if (text == NULL)
            out_of_memory();
    }
    buf_free(&system);
    json_decref(request);
    return text;
}
