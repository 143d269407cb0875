/* What --json prints. Each object lists its fields in the order in which they are printed. */
#include "tui/kit/as_json.h"

#include <string.h>
#include <time.h>

enum { ASCII_DELETE = 0x7F };

/* jansson escapes every other control character. */
static int put_piece(const char *piece, size_t len, void *out)
{
    for (size_t i = 0; i < len; i++) {
        if (piece[i] == ASCII_DELETE)
            fputs("\\u007f", out);
        else
            putc_unlocked(piece[i], out);
    }
    return 0;
}

void print_json(FILE *out, const json_t *value, size_t flags)
{
    json_dump_callback(value, put_piece, out, flags | JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH);
}

int enum_from_json_name(const ProtobufCEnumDescriptor *type, const char *name, struct arena *arena)
{
    if (name == NULL)
        return -1;
    for (unsigned i = 0; i < type->n_values; i++) {
        int value = type->values[i].value;
        if (strcmp(codec_enum_name(type, value, '_', arena), name) == 0)
            return value;
    }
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
    if (text[0] == '\0')
        return json_null();
    return json_string(text);
}

json_t *time_as_json(int64_t seconds)
{
    time_t moment = seconds;
    struct tm parts;
    if (moment == 0 || gmtime_r(&moment, &parts) == NULL)
        return json_null();
    char text[64];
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
    json_t *object = json_object();
    json_object_set_new(object, "conversation", json_string(conversation->id));
    json_object_set_new(object, "side", json_string(side_name(conversation->side)));
    json_object_set_new(object, "title", json_string(conversation->title));
    json_object_set_new(object, "created", time_as_json(conversation->created));
    json_object_set_new(object, "updated", time_as_json(conversation->updated / 1000));
    json_object_set_new(object, "moved", time_as_json(conversation->moved_at));
    json_object_set_new(object, "moved_into", text_or_null(conversation->moved_into));
    json_object_set_new(object, "topic", json_string(conversation->topic));
    json_object_set_new(object, "busy", json_boolean(conversation->busy));
    json_object_set_new(object, "failure", failure_as_json(conversation->failure));
    return object;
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

void suggestions_add_to_json(json_t *object, const Pb__Grounds *grounds)
{
    json_object_set_new(object, "web_question", text_or_null(grounds->web_question));
    json_object_set_new(object, "proposed_notes",
                        describe_strings(grounds->proposed_notes, grounds->n_proposed_notes));
}

json_t *stored_note_as_json(const Pb__StoredNote *note)
{
    json_t *object = json_object();
    json_object_set_new(object, "id", json_string(note->id));
    json_object_set_new(object, "text", json_string(note->text));
    json_object_set_new(object, "shareable", json_boolean(note->shareable));
    json_object_set_new(object, "known", json_boolean(note->known));
    json_object_set_new(object, "waiting", json_boolean(note->waiting));
    json_object_set_new(object, "origin",
                        name_of(&pb__stored_note__origin__descriptor, note->origin));
    json_object_set_new(object, "source", text_or_null(note->source));
    json_object_set_new(object, "source_title", text_or_null(note->source_title));
    json_object_set_new(object, "created", time_as_json(note->created));
    return object;
}

static json_t *side_or_null(Pb__Side side)
{
    if (side == PB__SIDE__NO_SIDE)
        return json_null();
    return json_string(side_name(side));
}

json_t *message_as_json(const Pb__Message *message)
{
    json_t *activity = json_array();
    for (size_t i = 0; i < message->n_activity; i++)
        json_array_append_new(activity, activity_as_json(message->activity[i]));
    json_t *object = json_object();
    json_object_set_new(object, "id", json_integer((json_int_t)message->id));
    json_object_set_new(object, "role", name_of(&pb__message__role__descriptor, message->role));
    json_object_set_new(object, "text", json_string(message->text));
    json_object_set_new(object, "side", side_or_null(message->side));
    json_object_set_new(object, "time", time_as_json(message->time));
    json_object_set_new(object, "partial", json_boolean(message->partial));
    json_object_set_new(object, "activity", activity);
    grounds_add_to_json(object, message->grounds);
    return object;
}

json_t *findings_as_json(Pb__Finding *const *findings, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const Pb__Finding *finding = findings[i];
        json_t *object = json_object();
        json_object_set_new(object, "kind", name_of(&pb__finding__kind__descriptor, finding->kind));
        json_object_set_new(object, "text", json_string(finding->text));
        json_object_set_new(object, "note", json_string(finding->note));
        json_array_append_new(list, object);
    }
    return list;
}

json_t *removals_as_json(Pb__Removal *const *removed, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const Pb__Removal *removal = removed[i];
        json_t *object = json_object();
        json_object_set_new(object, "kind", name_of(&pb__removal__kind__descriptor, removal->kind));
        json_object_set_new(object, "text", json_string(removal->text));
        json_object_set_new(object, "decoded", json_string(removal->decoded));
        json_object_set_new(object, "count", json_integer(removal->count));
        json_array_append_new(list, object);
    }
    return list;
}

json_t *gaps_as_json(const Pb__Gap *gaps, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, name_of(&pb__gap__descriptor, gaps[i]));
    return list;
}

static json_t *describe_detail(const Pb__Detail *detail)
{
    json_t *object = json_object();
    json_object_set_new(object, "kind", name_of(&pb__detail__kind__descriptor, detail->kind));
    json_object_set_new(object, "value", json_string(detail->value));
    json_object_set_new(object, "by_person", json_boolean(detail->by_person));
    return object;
}

static json_t *describe_details(const Pb__Draft *draft)
{
    json_t *list = json_array();
    for (size_t i = 0; i < draft->n_details; i++)
        json_array_append_new(list, describe_detail(draft->details[i]));
    return list;
}

static json_t *describe_held_back(const Pb__Draft *draft)
{
    json_t *list = json_array();
    for (size_t i = 0; i < draft->n_held_back; i++) {
        const Pb__HeldBack *held = draft->held_back[i];
        json_t *object = describe_detail(held->detail);
        json_object_set_new(object, "bits", json_integer(held->bits));
        json_object_set_new(object, "reason",
                            name_of(&pb__held_back__reason__descriptor, held->reason));
        json_array_append_new(list, object);
    }
    return list;
}

json_t *draft_as_json(const Pb__Draft *draft)
{
    json_t *object = json_object();
    json_object_set_new(object, "draft", json_string(draft->id));
    json_object_set_new(object, "state", name_of(&pb__draft__state__descriptor, draft->state));
    json_object_set_new(object, "level", name_of(&pb__level__descriptor, draft->level));
    json_object_set_new(object, "text", json_string(draft->text));
    json_object_set_new(object, "digest", json_string(draft->digest));
    json_object_set_new(object, "bits", json_integer(draft->bits));
    json_object_set_new(object, "person_bits", json_integer(draft->person_bits));
    json_object_set_new(object, "word_list", json_string(draft->word_list));
    json_object_set_new(object, "details", describe_details(draft));
    json_object_set_new(object, "held_back", describe_held_back(draft));
    json_object_set_new(object, "budget", json_integer(draft->budget));
    json_object_set_new(object, "allowed_more", json_boolean(draft->allowed_more));
    json_object_set_new(object, "known_list", text_or_null(draft->known_list));
    json_t *bound_void = json_array();
    for (size_t i = 0; i < draft->n_bound_void; i++)
        json_array_append_new(bound_void, json_string(draft->bound_void[i]));
    json_object_set_new(object, "bound_void", bound_void);
    json_object_set_new(object, "timing_bits", json_integer(draft->timing_bits));
    json_object_set_new(object, "suggested", json_boolean(draft->suggested));
    json_object_set_new(object, "follows", json_integer(draft->follows));
    json_object_set_new(object, "findings", findings_as_json(draft->findings, draft->n_findings));
    json_object_set_new(object, "removed", removals_as_json(draft->removed, draft->n_removed));
    json_object_set_new(object, "gaps", gaps_as_json(draft->gaps, draft->n_gaps));
    json_object_set_new(object, "source", text_or_null(draft->source));
    json_object_set_new(object, "replaces", text_or_null(draft->replaces));
    json_object_set_new(object, "conversation", text_or_null(draft->conversation));
    json_object_set_new(object, "created", time_as_json(draft->created));
    return object;
}
