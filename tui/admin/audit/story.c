/* Opening a record: the draft behind a crossing, and the requests that followed it. */
#include <string.h>

#include "tui/admin/audit/entry.h"
#include "tui/kit/as_json.h"
#include "tui/kit/phrases.h"

enum { EDITS_MAX = 1000 };

struct telling {
    sqlite3 *log;
    const Pb__AuditRecord *record;
    const json_t *facts;
    struct entry_story *story;
    struct arena *arena;
    struct error *err;
};

#define NOTE(t, ...)                                                                               \
    ARENA_PUSH((t)->arena, (t)->story->notes, (t)->story->note_count,                              \
               arena_printf((t)->arena, __VA_ARGS__))

static void tell_checks(struct telling *t, const json_t *content)
{
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(content, "removed"), i, item)
    {
        Pb__Removal removal = PB__REMOVAL__INIT;
        removal.kind = (Pb__Removal__Kind)enum_from_json_name(&pb__removal__kind__descriptor,
                                                              field_text(item, "kind"), t->arena);
        removal.text = field_text(item, "text");
        removal.decoded = field_text(item, "decoded");
        removal.count = (uint32_t)field_number(item, "count");
        NOTE(t, "Removed: %s", phrase_removal(&removal, t->arena));
    }
    json_array_foreach(json_object_get(content, "findings"), i, item)
    {
        Pb__Finding finding = PB__FINDING__INIT;
        finding.kind = (Pb__Finding__Kind)enum_from_json_name(&pb__finding__kind__descriptor,
                                                              field_text(item, "kind"), t->arena);
        finding.text = field_text(item, "text");
        finding.note = field_text(item, "note");
        NOTE(t, "You were warned: %s", phrase_finding(&finding, t->arena));
    }
}

/* Leaves `*out` NULL if there is no such draft. */
static bool find_draft(struct telling *t, const char *id, uint64_t before,
                       const Pb__AuditRecord **out)
{
    struct log_filter filter = { .before = before, .kinds = "draft", .draft = id, .limit = 1 };
    struct log_page page = { 0 };
    filter.newest_first = true;
    bool ok = id[0] == '\0' || log_page(t->log, filter, &page, t->arena, t->err);
    *out = page.count > 0 ? page.records[0] : NULL;
    return ok;
}

static bool tell_edits(struct telling *t, const Pb__AuditRecord *draft)
{
    bool ok = true;
    for (int i = 0; ok && draft != NULL && i < EDITS_MAX; i++) {
        json_t *facts = json_loads(draft->facts, 0, NULL);
        ok = find_draft(t, field_text(facts, "replaces"), draft->seq, &draft);
        if (draft != NULL)
            NOTE(t, "You edited it. The draft before is record %llu.",
                 (unsigned long long)draft->seq);
        json_decref(facts);
    }
    return ok;
}

static bool tell_draft(struct telling *t)
{
    const Pb__AuditRecord *draft;
    if (!find_draft(t, field_text(t->facts, "draft"), t->record->seq + 1, &draft))
        return false;
    json_t *content = draft ? json_loads(draft->content, 0, NULL) : NULL;
    bool released = kind_is(t->record->kind, RECORD_APPROVE);
    const char *file = field_text(content, "file");
    t->story->before.label = "Original";
    t->story->before.text = entry_private(content, "original", t->arena);
    t->story->after.label = released ? "Released" : "Draft";
    if (!released)
        t->story->after.text = entry_private(content, "text", t->arena);
    if (file[0] != '\0')
        NOTE(t, "From the file %s", file);
    tell_checks(t, content);
    json_decref(content);
    if (json_object_get(t->facts, "bits") != NULL)
        NOTE(t, "Hidden room: up to %s.",
             phrase_room((uint32_t)field_number(t->facts, "bits"), t->arena));
    int64_t reading_ms = field_number(t->facts, "reading_ms");
    if (reading_ms > 0)
        NOTE(t, "You %s it after reading for %s.", released ? "signed" : "turned down",
             counted((uint64_t)(reading_ms + 500) / 1000, "second", t->arena));
    else if (released)
        NOTE(t, "You signed it%s.",
             strcmp(field_text(t->facts, "via"), "cli") ? "" : " on the command line");
    return tell_edits(t, draft);
}

static void tell_typed(struct telling *t)
{
    const char *asked = log_lookup(
        t->log, t->arena,
        "SELECT iif(role = 'assistant', text, '') FROM messages WHERE conversation = %Q AND id < "
        "(SELECT min(id) FROM messages WHERE record = %llu) ORDER BY id DESC LIMIT 1",
        t->record->conversation, t->record->seq);
    if (asked[0] != '\0') {
        t->story->before.label = "Web said";
        t->story->before.text = asked;
    }
    t->story->after.label = "You sent";
    size_t i;
    json_t *kind;
    json_array_foreach(json_object_get(t->facts, "despite"), i, kind)
    {
        const ProtobufCEnumDescriptor *type = &pb__finding__kind__descriptor;
        NOTE(t, "You were warned (%s) and chose to send it.",
             codec_enum_name(type, enum_from_json_name(type, json_string_value(kind), t->arena),
                             ' ', t->arena));
    }
}

/* Up to the next message, which begins another turn. */
static bool tell_what_followed(struct telling *t)
{
    struct log_page *then = &t->story->then;
    struct log_filter filter = { .after = t->record->seq,
                                 .kinds = "web_message,search,fetch,fetch_refused",
                                 .conversation = t->record->conversation,
                                 .limit = 500,
                                 .by_index = true };
    if (!log_page(t->log, filter, then, t->arena, t->err))
        return false;
    uint64_t requests = 0;
    for (size_t i = 0; i < then->count; i++) {
        if (kind_is(then->records[i]->kind, RECORD_WEB_MESSAGE))
            then->count = i;
        else /* a refusal follows its request */
            requests += !kind_is(then->records[i]->kind, RECORD_FETCH_REFUSED);
    }
    NOTE(t, "The web side has it, so treat it as public. It then made %s.",
         requests > 0 ? counted(requests, "request", t->arena) : "no request");
    return true;
}

bool entry_open(sqlite3 *log, const Pb__AuditRecord *record, struct entry_story *out,
                struct arena *arena, struct error *err)
{
    json_t *facts = json_loads(record->facts, 0, NULL);
    struct telling t = { log, record, facts, out, arena, err };
    *out = (struct entry_story){ .after = { ENTRY_ABOUT, entry_subject(record, arena) } };
    bool typed = kind_is(record->kind, RECORD_WEB_MESSAGE);
    bool ok = json_object_get(facts, "draft") == NULL || tell_draft(&t);
    if (typed)
        tell_typed(&t);
    if (ok && (typed || kind_is(record->kind, RECORD_APPROVE)))
        ok = tell_what_followed(&t);
    if (kind_is(record->kind, RECORD_SEARCH))
        NOTE(&t, "Sent to %s", field_text(facts, "url"));
    if (kind_is(record->kind, RECORD_INTERLOCK_PASSED))
        NOTE(&t, "Another account's web work went on for too long, so local work ran beside it.");
    if (json_object_get(facts, "redirect") != NULL)
        NOTE(&t, "The page before sent it here.");
    if (out->after.text[0] == '\0')
        out->after.label = out->after.text = NULL;
    json_decref(facts);
    return ok;
}
