/* Some servers go on after a tool call only if they are handed back the thought that led to it:
 *
 *   Gemini          extra_content.google.thought_signature, on the call
 *   DeepSeek, Kimi  reasoning_content, on the message
 *   OpenRouter      reasoning_details, on the message
 *
 * No agent sees these, and the log has only a request's size and digest. They are kept in this
 * process, which ends with the turn: `model->handback` has an object for each call's id, and a
 * message's own fields are in that of its first call. */
#include <string.h>

#include "agents/brokers/model/model.h"

#define HANDBACK_MAX (8 * MIB)
/* For a message whose thought we lack, such as an answer of an earlier turn. */
#define NO_REASONING " "                                /* Kimi refuses an empty one */
#define NO_SIGNATURE "skip_thought_signature_validator" /* Google's word for that */

static void keep(struct model *model, const char *id, const char *key, json_t *value)
{
    if (json_object_get(model->handback, id) == NULL)
        json_object_set_new(model->handback, id, json_object());
    json_object_set_new(json_object_get(model->handback, id), key, value);
}

/* On a server at home it would only fill a small context, behind the agent's back. */
static bool wants_reasoning(const struct model *model)
{
    return model_seems_hosted(model) || model->info.server == PB__MODEL_INFO__SERVER__VLLM;
}

bool handback_keep(struct model *model, const struct stream *stream, const Pb__CompletionEnd *end,
                   struct error *err)
{
    if (end->n_calls == 0)
        return true;
    if (stream->thought_bytes > HANDBACK_MAX - model->handback_bytes)
        return fail(err, ERR_MODEL_CUT_OFF,
                    "The model's thoughts for this answer passed 8 MiB. Ask for less at a time.");
    model->handback_bytes += stream->thought_bytes;
    const char *first_id = end->calls[0]->id;
    if (stream->reasoning_details != NULL)
        keep(model, first_id, "details", json_incref(stream->reasoning_details));
    if (stream->reasoning.len > 0 && wants_reasoning(model)) {
        keep(model, first_id, "reasoning", json_string(stream->reasoning.ptr));
        model->wanted[FIELD_REASONING] = true;
    }
    for (size_t i = 0; i < end->n_calls; i++) {
        const struct buf *signature = &stream->calls[i].signature;
        if (signature->len > 0)
            keep(model, end->calls[i]->id, "signature", json_string(signature->ptr));
    }
    return true;
}

static void sign(json_t *call, const char *signature)
{
    json_object_set_new(call, "extra_content",
                        json_pack("{s{ss}}", "google", "thought_signature", signature));
}

static void add_signatures(const struct model *model, json_t *unsent, json_t *calls)
{
    for (size_t i = 0; i < json_array_size(calls); i++) {
        json_t *call = json_array_get(calls, i);
        const char *id = json_text_at(call, "id");
        const char *signature = json_text_at(json_object_get(unsent, id), "signature");
        if (signature[0] != '\0')
            sign(call, signature);
        else if (i == 0 && field_is_sent(model, FIELD_SIGNATURE)) /* only the first needs one */
            sign(call, NO_SIGNATURE);
        json_object_del(unsent, id);
    }
}

static void add_to_message(const struct model *model, json_t *unsent, json_t *message)
{
    json_t *calls = json_object_get(message, "tool_calls");
    const json_t *kept = json_object_get(unsent, json_text_at(json_array_get(calls, 0), "id"));
    json_t *details = json_object_get(kept, "details");
    if (details != NULL)
        json_object_set(message, "reasoning_details", details);
    if (field_is_sent(model, FIELD_REASONING)) {
        const char *reasoning = json_text_at(kept, "reasoning");
        if (reasoning[0] == '\0')
            reasoning = NO_REASONING;
        json_object_set_new(message, "reasoning_content", json_string(reasoning));
    }
    add_signatures(model, unsent, calls);
}

void handback_add(const struct model *model, json_t *messages)
{
    /* What is added is taken out of this copy, so that repeating an id cannot multiply it. */
    json_t *unsent = json_copy(model->handback);
    for (size_t i = 0; i < json_array_size(messages); i++) {
        json_t *message = json_array_get(messages, i);
        if (strcmp(json_text_at(message, "role"), "assistant") == 0)
            add_to_message(model, unsent, message);
    }
    json_decref(unsent);
}
