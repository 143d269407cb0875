#include "tui/kit/as_json.h"

#include <string.h>
#include <time.h>

static int put_piece(const char *piece, size_t len, void *out)
{
    for (const char *end = piece + len; piece < end; piece++)
        (void)(*piece == 0x7F ? fputs("\\u007f", out) : putc_unlocked(*piece, out));
    return 0;
}

void print_json(FILE *out, const json_t *value, size_t flags)
{
    json_dump_callback(value, put_piece, out, flags | JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH);
}

int enum_from_json_name(const ProtobufCEnumDescriptor *type, const char *name, struct arena *arena)
{
    for (unsigned i = 0; name != NULL && i < type->n_values; i++)
        if (strcmp(codec_enum_name(type, type->values[i].value, '_', arena), name) == 0)
            return type->values[i].value;
    return -1;
}

static json_t *name_of(const ProtobufCEnumDescriptor *type, int64_t value)
{
    struct arena arena = { 0 };
    json_t *name = json_string(codec_enum_name(type, value, '_', &arena));
    arena_free(&arena);
    return name;
}

static json_t *text_or_null(const char *text)
{
    return text[0] != '\0' ? json_string(text) : json_null();
}

json_t *time_as_json(int64_t seconds)
{
    char text[64];
    struct tm parts;
    if (seconds == 0 || gmtime_r(&(time_t){ seconds }, &parts) == NULL)
        return json_null();
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return json_string(text);
}

json_t *failure_as_json(const Pb__Failure *failure)
{
    if (failure == NULL)
        return json_null();
    return json_pack("{ss ss ss}", "code", failure->code, "message", failure->message, "detail",
                     failure->detail);
}

json_t *conversation_as_json(const Pb__Conversation *conversation)
{
    return json_pack("{ss ss ss so so so so ss sb so}", "conversation", conversation->id, "side",
                     side_name(conversation->side), "title", conversation->title, "created",
                     time_as_json(conversation->created), "updated",
                     time_as_json(conversation->updated / 1000), "moved",
                     time_as_json(conversation->moved_at), "moved_into",
                     text_or_null(conversation->moved_into), "topic", conversation->topic, "busy",
                     conversation->busy, "failure", failure_as_json(conversation->failure));
}

json_t *activity_as_json(const Pb__Activity *activity)
{
    return json_pack("{so ss ss}", "kind", name_of(&pb__activity__kind__descriptor, activity->kind),
                     "subject", activity->subject, "note", activity->note);
}

static json_t *describe_strings(const char *const *strings, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_string(strings[i]));
    return list;
}

static json_t *describe_source(const Pb__Source *source)
{
    json_t *object = json_object();
    json_object_set_new(object, "kind", name_of(&pb__source__kind__descriptor, source->kind));
    json_object_set_new(object, "path", json_string(source->path));
    json_object_set_new(object, "title", json_string(source->title));
    json_object_set_new(object, "date", text_or_null(source->date));
    json_object_set_new(object, "line", json_integer(source->line));
    json_object_set_new(object, "superseded", json_boolean(source->superseded));
    json_object_set_new(object, "holds", describe_strings(source->holds, source->n_holds));
    json_object_set_new(object, "text", json_string(source->text));
    return object;
}

void grounds_add_to_json(json_t *object, const Pb__Grounds *grounds)
{
    static const Pb__Grounds none = PB__GROUNDS__INIT;
    if (grounds == NULL)
        grounds = &none;
    json_t *sources = json_array();
    for (size_t i = 0; i < grounds->n_sources; i++)
        json_array_append_new(sources, describe_source(grounds->sources[i]));
    json_object_set_new(object, "sources", sources);
    json_object_set_new(object, "unsupported",
                        describe_strings(grounds->unsupported, grounds->n_unsupported));
    json_object_set_new(object, "gaps", describe_strings(grounds->gaps, grounds->n_gaps));
}

json_t *message_as_json(const Pb__Message *message)
{
    json_t *activity = json_array();
    for (size_t i = 0; i < message->n_activity; i++)
        json_array_append_new(activity, activity_as_json(message->activity[i]));
    json_t *object = json_pack(
        "{sI so ss ss? so sb so}", "id", (json_int_t)message->id, "role",
        name_of(&pb__message__role__descriptor, message->role), "text", message->text, "side",
        message->side == PB__SIDE__NO_SIDE ? NULL : side_name(message->side), "time",
        time_as_json(message->time), "partial", message->partial, "activity", activity);
    grounds_add_to_json(object, message->grounds);
    return object;
}

json_t *findings_as_json(Pb__Finding *const *findings, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list,
                              json_pack("{so ss ss}", "kind",
                                        name_of(&pb__finding__kind__descriptor, findings[i]->kind),
                                        "text", findings[i]->text, "note", findings[i]->note));
    return list;
}

json_t *removals_as_json(Pb__Removal *const *removed, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list,
                              json_pack("{so ss ss sI}", "kind",
                                        name_of(&pb__removal__kind__descriptor, removed[i]->kind),
                                        "text", removed[i]->text, "decoded", removed[i]->decoded,
                                        "count", (json_int_t)removed[i]->count));
    return list;
}

json_t *gaps_as_json(const Pb__Gap *gaps, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, name_of(&pb__gap__descriptor, gaps[i]));
    return list;
}

static json_t *describe_details(const Pb__Draft *draft)
{
    json_t *list = json_array();
    for (size_t i = 0; i < draft->n_details; i++) {
        const Pb__Detail *detail = draft->details[i];
        json_array_append_new(list,
                              json_pack("{so ss sb}", "kind",
                                        name_of(&pb__detail__kind__descriptor, detail->kind),
                                        "value", detail->value, "by_person", detail->by_person));
    }
    return list;
}

json_t *draft_as_json(const Pb__Draft *draft)
{
    return json_pack(
        "{ss so so ss ss sI sI ss so so so so so so so so}", "draft", draft->id, "state",
        name_of(&pb__draft__state__descriptor, draft->state), "level",
        name_of(&pb__level__descriptor, draft->level), "text", draft->text, "digest", draft->digest,
        "bits", (json_int_t)draft->bits, "person_bits", (json_int_t)draft->person_bits, "word_list",
        draft->word_list, "details", describe_details(draft), "findings",
        findings_as_json(draft->findings, draft->n_findings), "removed",
        removals_as_json(draft->removed, draft->n_removed), "gaps",
        gaps_as_json(draft->gaps, draft->n_gaps), "source", text_or_null(draft->source), "replaces",
        text_or_null(draft->replaces), "conversation", text_or_null(draft->conversation), "created",
        time_as_json(draft->created));
}
