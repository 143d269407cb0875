/* Servers differ in which optional fields they refuse or demand, and say so only by refusing a
 * request. A refusal names the field, in `param` or amid words of whatever language. What is
 * learnt lasts for the turn. A field is wanted once and refused once, so the tries are few. */
#include <string.h>

#include "agents/brokers/model/model.h"

/* A smaller limit is that of a test or a timing, and means just what it says. */
enum { ROOM_FROM_TOKENS = 256 };

static const struct {
    const char *name;
    enum field field;
    bool may_be_demanded;
} names[] = {
    { "stream_options", FIELD_USAGE, false },
    { "max_completion_tokens", FIELD_MAX_TOKENS, false }, /* which the server wants instead */
    { "response_format", FIELD_FORMAT, false },
    { "json_schema", FIELD_FORMAT, false },
    { "temperature", FIELD_TEMPERATURE, false },
    { "chat_template_kwargs", FIELD_NO_THINKING, false },
    { "reasoning_effort", FIELD_NO_EFFORT, true }, /* GPT-5.6 takes tools only with it */
    { "reasoning_content", FIELD_REASONING, true },
    { "thought_signature", FIELD_SIGNATURE, true },
};

bool field_is_sent(const struct model *model, enum field field)
{
    if (model->refused[field])
        return false;
    return field < FIELD_NO_EFFORT || model->wanted[field];
}

bool fields_leave_thought_room(const struct model *model, uint32_t max_tokens)
{
    return field_is_sent(model, FIELD_THOUGHT_ROOM) && max_tokens >= ROOM_FROM_TOKENS;
}

bool field_stop_sending(struct model *model, enum field field)
{
    if (!field_is_sent(model, field))
        return false;
    model->refused[field] = true;
    return true;
}

/* A field that is named was unwelcome if we sent it, and is missed if we did not. */
static bool adapt_to_names_in(struct model *model, const char *text)
{
    bool changed = false;
    for (size_t i = 0; i < COUNT(names); i++) {
        enum field field = names[i].field;
        if (strstr(text, names[i].name) == NULL)
            continue;
        if (field_stop_sending(model, field)) {
            changed = true;
        } else if (names[i].may_be_demanded && !model->wanted[field]) {
            model->wanted[field] = true;
            changed = true;
        }
    }
    return changed;
}

bool fields_adapt(struct model *model, const char *untrusted_complaint)
{
    json_t *error = complaint_error(slice_of(untrusted_complaint));
    const char *param = json_text_at(error, "param");
    bool is_unsupported = strcmp(json_text_at(error, "code"), "unsupported_parameter") == 0;
    bool changed;
    if (is_unsupported && strcmp(param, "max_tokens") == 0)
        changed = field_stop_sending(model, FIELD_MAX_TOKENS);
    else
        changed = adapt_to_names_in(model, param);
    json_decref(error);
    if (changed)
        return true;
    return adapt_to_names_in(model, untrusted_complaint);
}
