/* A whole tool round, shaped like a real turn. Many servers take a first request, and refuse only
 * one that holds an earlier answer, or the result of a call. */
#include <string.h>

#include "agents/brokers/model/model.h"
#include "schemas/codec.h"
#include "schemas/json_tokens.h"

#define TOOL_NAME "get_time"
enum { TRIAL_TOKENS = 1024, SHORT_TOKENS = 64 };

static Pb__ChatMessage *add_message(Pb__Completion *completion, Pb__ChatMessage__Role role,
                                    const char *text, struct arena *arena)
{
    Pb__ChatMessage *message = codec_new(&pb__chat_message__descriptor, arena);
    message->role = role;
    message->text = text;
    ARENA_PUSH(arena, completion->messages, completion->n_messages, message);
    return message;
}

static void add_tool(Pb__Completion *completion, struct arena *arena)
{
    Pb__Tool *tool = codec_new(&pb__tool__descriptor, arena);
    tool->name = TOOL_NAME;
    tool->description = "Gives the current time in a city.";
    json_t *schema =
        json_pack("{ss s{s{ss}}}", "type", "object", "properties", "city", "type", "string");
    json_to_tokens(schema, arena, &tool->parameters, &tool->n_parameters);
    json_decref(schema);
    ARENA_PUSH(arena, completion->tools, completion->n_tools, tool);
}

static void add_results(Pb__Completion *completion, const Pb__CompletionEnd *end,
                        struct arena *arena)
{
    Pb__ChatMessage *asking = add_message(completion, PB__CHAT_MESSAGE__ROLE__ASSISTANT, "", arena);
    asking->calls = end->calls;
    asking->n_calls = end->n_calls;
    for (size_t i = 0; i < end->n_calls; i++) {
        Pb__ToolCall *call = end->calls[i];
        json_t *arguments = json_from_server(slice_of(call->arguments));
        if (!json_is_object(arguments))
            call->arguments = "{}"; /* as an agent would mend them */
        json_decref(arguments);
        Pb__ChatMessage *result =
            add_message(completion, PB__CHAT_MESSAGE__ROLE__TOOL, "12:00", arena);
        result->call_id = call->id;
    }
}

static bool try_round(struct model *model, struct error *err)
{
    struct arena *arena = &model->arena;
    Pb__Completion completion = PB__COMPLETION__INIT;
    completion.max_tokens = TRIAL_TOKENS;
    if (model->lacks_tools || model->info.without_tools)
        completion.max_tokens = SHORT_TOKENS; /* no call is worth waiting for */
    add_message(&completion, PB__CHAT_MESSAGE__ROLE__USER, "Hello", arena);
    add_message(&completion, PB__CHAT_MESSAGE__ROLE__ASSISTANT, "Hello. How can I help?", arena);
    add_message(&completion, PB__CHAT_MESSAGE__ROLE__USER,
                "What time is it in Oslo? Use the " TOOL_NAME " tool.", arena);
    add_tool(&completion, arena);

    Pb__CompletionEnd first = PB__COMPLETION_END__INIT;
    if (!complete(model, &completion, &first, arena, err)) {
        if (!model->refused_tools)
            return false;
        completion.n_tools = 0; /* it must still be seen to answer */
        completion.max_tokens = SHORT_TOKENS;
        return complete(model, &completion, &first, arena, err);
    }
    if (first.n_calls == 0 || strcmp(first.calls[0]->name, TOOL_NAME) != 0)
        return true;

    add_results(&completion, &first, arena);
    Pb__CompletionEnd second = PB__COMPLETION_END__INIT;
    model->info.tools_work = complete(model, &completion, &second, arena, err);
    if (model->info.tools_work || model->info.without_tools)
        return true;
    struct error cause = *err;
    return fail_with(err, cause.code,
                     "It called a tool, but failed when it was given the result. Retry, choose "
                     "another model, or run: airlock config set model.tools off",
                     "%s %s", cause.message, cause.detail);
}

/* Adds the server's models to the error, since a mistyped name is the usual cause of a refusal at
 * set-up. */
static void name_the_models(const struct model *model, struct error *err)
{
    struct error cause = *err;
    struct buf detail = { 0 };
    buf_puts(&detail, cause.detail);
    if (cause.code == ERR_MODEL) {
        for (size_t i = 0; i < model->info.n_models; i++) {
            buf_puts(&detail, i == 0 ? " On offer: " : ", ");
            buf_puts(&detail, model->info.models[i]);
        }
    }
    struct slice trimmed = slice_trim(buf_slice(&detail));
    error_set(err, cause.code, cause.message, trimmed.ptr);
    buf_free(&detail);
}

bool trial_run(struct model *model, struct error *err)
{
    if (try_round(model, err))
        return true;
    bool name_is_known = false;
    for (size_t i = 0; i < model->info.n_models; i++)
        if (strcmp(model->info.models[i], model->name) == 0)
            name_is_known = true;
    if (!name_is_known)
        name_the_models(model, err);
    return false;
}
