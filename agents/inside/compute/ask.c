#include "agents/inside/compute/ask.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/tools/door.h"
#include "schemas/json_tokens.h"

enum { REPLY_TOKENS = 120, PICKS_MAX = 6, TEXTS_AT_ONCE = 32 };

static void add_message(Pb__Completion *completion, Pb__ChatMessage__Role role, const char *text,
                        struct arena *arena)
{
    Pb__ChatMessage *message = codec_new(&pb__chat_message__descriptor, arena);
    message->role = role;
    message->text = text;
    ARENA_PUSH(arena, completion->messages, completion->n_messages, message);
}

static void send_request(const char *subject, const char *noun, struct names offered,
                         struct arena *arena)
{
    struct buf prompt = { 0 };
    json_t *choices = json_array();
    for (size_t i = 0; i < offered.count; i++) {
        buf_printf(&prompt, "%s\n", offered.items[i]->text);
        json_array_append_new(choices, json_string(offered.items[i]->text));
    }
    buf_printf(&prompt, "\nWhich %s above is for \"%s\"?", noun, subject);
    json_t *schema = json_pack("{s:s, s:{s:{s:s, s:{s:s, s:o}, s:i}}, s:[s], s:b}", "type",
                               "object", "properties", "names", "type", "array", "items", "type",
                               "string", "enum", choices, "maxItems", PICKS_MAX, "required",
                               "names", "additionalProperties", false);
    Pb__Completion completion = PB__COMPLETION__INIT;
    add_message(&completion, PB__CHAT_MESSAGE__ROLE__SYSTEM,
                "Answer in JSON, as {\"names\": [...]}. The list is empty if none fits.", arena);
    add_message(&completion, PB__CHAT_MESSAGE__ROLE__USER, arena_take(arena, &prompt), arena);
    json_to_tokens(schema, arena, &completion.answer_schema, &completion.n_answer_schema);
    json_decref(schema);
    completion.max_tokens = REPLY_TOKENS;
    completion.exact = true;
    door_complete(&completion);
}

/* NULL if the model failed or was cut off, or wrote no JSON. */
static json_t *hear_reply(struct arena *arena)
{
    struct buf text = { 0 };
    Pb__ModelEvent *event = door_model_event(arena);
    while (event->body_case == PB__MODEL_EVENT__BODY_TEXT) {
        buf_puts(&text, event->text->text);
        event = door_model_event(arena);
    }
    /* A server that cannot constrain the reply may let a code fence stand around it. */
    const char *start = strchr(buf_text(&text), '{');
    json_t *reply = NULL;
    if (event->body_case == PB__MODEL_EVENT__BODY_END && start != NULL)
        reply = json_loads(start, JSON_DISABLE_EOF_CHECK, NULL);
    buf_free(&text);
    return reply;
}

static bool lists(const json_t *list, const char *text)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(json_string_value(json_array_get(list, i)), text) == 0)
            return true;
    return false;
}

static bool was_offered(const json_t *value, struct names offered)
{
    for (size_t i = 0; i < offered.count && json_is_string(value); i++)
        if (strcmp(json_string_value(value), offered.items[i]->text) == 0)
            return true;
    return false;
}

bool ask_which(const char *subject, const char *noun, struct names offered, struct names *picked,
               struct arena *arena)
{
    *picked = (struct names){ 0 };
    send_request(subject, noun, offered, arena);
    json_t *reply = hear_reply(arena);
    const json_t *list = json_object_get(reply, "names");
    bool usable = json_is_array(list);
    for (size_t i = 0; usable && i < json_array_size(list); i++)
        usable = was_offered(json_array_get(list, i), offered);
    for (size_t i = 0; usable && i < offered.count; i++)
        if (lists(list, offered.items[i]->text))
            ARENA_PUSH(arena, picked->items, picked->count, offered.items[i]);
    json_decref(reply);
    return usable;
}

static double cosine(const float *one, const float *other, size_t dimensions)
{
    double product = 0;
    double one_squared = 0;
    double other_squared = 0;
    for (size_t i = 0; i < dimensions; i++) {
        product += (double)one[i] * other[i];
        one_squared += (double)one[i] * one[i];
        other_squared += (double)other[i] * other[i];
    }
    if (one_squared == 0 || other_squared == 0)
        return 0;
    return product / sqrt(one_squared * other_squared);
}

bool ask_nearness(const char *subject, struct names names, struct arena *arena)
{
    double *scores = arena_alloc(arena, names.count * sizeof *scores);
    for (size_t done = 0; done < names.count;) {
        const char *texts[TEXTS_AT_ONCE] = { subject };
        Pb__Embed embed = PB__EMBED__INIT;
        embed.texts = texts;
        for (embed.n_texts = 1; embed.n_texts < TEXTS_AT_ONCE; embed.n_texts++) {
            if (done + embed.n_texts > names.count)
                break;
            texts[embed.n_texts] = names.items[done + embed.n_texts - 1]->text;
        }
        const Pb__ModelEvent *event = door_embed(&embed, arena);
        if (event->body_case != PB__MODEL_EVENT__BODY_EMBEDDINGS)
            return false;
        const float *values = event->embeddings->values;
        size_t dimensions = event->embeddings->dimensions;
        if (event->embeddings->n_values != dimensions * embed.n_texts)
            return false;
        for (size_t i = 1; i < embed.n_texts; i++)
            scores[done++] = cosine(values, values + i * dimensions, dimensions);
    }
    for (size_t i = 0; i < names.count; i++)
        names.items[i]->score = scores[i];
    return true;
}
