/* Opening a record: the draft behind a crossing, and the requests that followed it. */
#include <inttypes.h>
#include <string.h>

#include "tui/admin/audit/entry.h"
#include "tui/admin/audit/lineage.h"
#include "tui/kit/as_json.h"
#include "tui/kit/phrases.h"

struct telling {
    sqlite3 *log;
    const Pb__AuditRecord *record;
    const json_t *facts;
    struct entry_story *story;
    struct arena *arena;
    struct error *err;
};

#define NOTE(self, ...)                                                                            \
    ARENA_PUSH((self)->arena, (self)->story->notes, (self)->story->note_count,                     \
               arena_printf((self)->arena, __VA_ARGS__))

static void tell_checks(struct telling *self, const json_t *content)
{
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(content, "removed"), i, item)
    {
        Pb__Removal removal = PB__REMOVAL__INIT;
        removal.kind = (Pb__Removal__Kind)enum_from_json_name(
            &pb__removal__kind__descriptor, field_text(item, "kind"), self->arena);
        removal.text = field_text(item, "text");
        removal.decoded = field_text(item, "decoded");
        removal.count = (uint32_t)field_number(item, "count");
        NOTE(self, "Removed: %s", phrase_removal(&removal, self->arena));
    }
    json_array_foreach(json_object_get(content, "findings"), i, item)
    {
        Pb__Finding finding = PB__FINDING__INIT;
        finding.kind = (Pb__Finding__Kind)enum_from_json_name(
            &pb__finding__kind__descriptor, field_text(item, "kind"), self->arena);
        finding.text = field_text(item, "text");
        finding.note = field_text(item, "note");
        NOTE(self, "You were warned: %s", phrase_finding(&finding, self->arena));
    }
}

static void add_deed(struct buf *words, const char *deed, unsigned times)
{
    if (times == 1)
        buf_printf(words, "%s. ", deed);
    if (times > 1)
        buf_printf(words, "%s %u times. ", deed, times);
}

static void tell_changes(struct telling *self, const struct lineage *lineage)
{
    if (lineage->last_before == 0)
        return;
    struct buf words = { 0 };
    add_deed(&words, "You edited it", lineage->edits);
    add_deed(&words, "You changed how much it says", lineage->level_changes);
    if (lineage->first_before == lineage->last_before)
        buf_printf(&words, "The draft before is record %" PRIu64 ".", lineage->last_before);
    else
        buf_printf(&words, "The drafts before go from record %" PRIu64 " to record %" PRIu64 ".",
                   lineage->first_before, lineage->last_before);
    NOTE(self, "%s", buf_text(&words));
    buf_free(&words);
}

static void tell_original(struct telling *self, const json_t *content, const Pb__Draft *origin)
{
    struct entry_story *story = self->story;
    /* Not "never sent": the draft may repeat any of it. */
    story->before.label = "Original (before checks)";
    story->before.text = entry_private(content, "original", self->arena);
    const char *level = field_text(self->facts, "level");
    story->has_picks = strcmp(level, "brief") == 0 || strcmp(level, "words") == 0;
    if (content == NULL || origin == NULL)
        return;
    story->request = lineage_request(origin, self->arena);
    if (origin->level != PB__LEVEL__PROSE && origin->original[0] != '\0')
        story->passed_picks = lineage_picks(origin, self->arena);
}

const char *entry_below_request(const struct entry_story *story, const char *untrusted_text,
                                struct arena *arena)
{
    if (story->request == NULL || story->request[0] == '\0')
        return untrusted_text;
    const char *both = arena_printf(arena, "%s%s", story->request, untrusted_text);
    return arena_text(arena, slice_trim(slice_of(both)));
}

static void tell_price(struct telling *self)
{
    struct arena *arena = self->arena;
    uint32_t follows = (uint32_t)field_number(self->facts, "follows");
    uint32_t timing_bits = (uint32_t)field_number(self->facts, "timing_bits");
    uint32_t allowed_bits = (uint32_t)field_number(self->facts, "allowed_bits");
    if (follows > 0)
        NOTE(self, "A follow-up, with the web's %s on that topic.",
             counted(follows, "earlier message", arena));
    if (json_object_get(self->facts, "bits") != NULL)
        NOTE(self, "Hidden room: up to %s.",
             phrase_room((uint32_t)field_number(self->facts, "bits"), arena));
    if (timing_bits > 0)
        NOTE(self, "%s", phrase_timing(timing_bits, arena));
    if (allowed_bits > 0)
        NOTE(self, "You allowed more than usual for this one: %u bits.", allowed_bits);
}

static void tell_link(struct telling *self)
{
    self->story->after.label = "Released";
    NOTE(self, "The web side gave this address, and you released it from a local chat to open it.");
    NOTE(self, "%s", phrase_link_price((uint32_t)field_number(self->facts, "bits"), self->arena));
}

static bool tell_draft(struct telling *self)
{
    struct lineage lineage;
    const char *id = field_text(self->facts, "draft");
    if (!lineage_trace(self->log, id, self->record->seq, &lineage, self->arena, self->err))
        return false;
    json_t *content = NULL;
    if (lineage.record != NULL)
        content = json_loads(lineage.record->content, 0, NULL);
    const char *kind = self->record->kind;
    bool released = kind_is(kind, RECORD_APPROVE) || kind_is(kind, RECORD_WATCH);
    const char *file = field_text(content, "file");
    tell_original(self, content, lineage.origin);
    self->story->after.label = released ? "Released" : "Draft";
    if (!released)
        self->story->after.text = entry_private(content, "text", self->arena);
    if (file[0] != '\0')
        NOTE(self, "From the file %s", file);
    tell_checks(self, content);
    const char *known_list = field_text(content, "known_list");
    if (known_list[0] != '\0')
        self->story->digest_note =
            arena_printf(self->arena, "Its list of known words has the digest %s", known_list);
    json_decref(content);
    tell_price(self);
    int64_t reading_ms = field_number(self->facts, "reading_ms");
    bool by_command = strcmp(field_text(self->facts, "via"), "cli") == 0;
    if (reading_ms > 0)
        NOTE(self, "You %s after reading for %s.", released ? "signed it" : "turned it down",
             counted((uint64_t)(reading_ms + 500) / 1000, "second", self->arena));
    else if (released && by_command)
        NOTE(self, "You signed it on the command line.");
    else if (released)
        NOTE(self, "You signed it.");
    tell_changes(self, &lineage);
    return true;
}

/* The message just before the typed one, if it was the assistant's; otherwise "". */
static const char *words_answered(struct telling *self)
{
    return log_lookup(self->log, self->arena,
                      "WITH typed AS (SELECT min(id) AS id FROM messages WHERE record = %llu) "
                      "SELECT iif(role = 'assistant', text, '') FROM messages "
                      "WHERE conversation = %Q AND id < (SELECT id FROM typed) "
                      "ORDER BY id DESC LIMIT 1",
                      self->record->seq, self->record->conversation);
}

static void tell_typed(struct telling *self)
{
    const char *asked = words_answered(self);
    if (asked[0] != '\0') {
        self->story->before.label = "Web said";
        self->story->before.text = asked;
    }
    self->story->after.label = "You sent";
    size_t i;
    json_t *kind;
    json_array_foreach(json_object_get(self->facts, "despite"), i, kind)
    {
        const ProtobufCEnumDescriptor *type = &pb__finding__kind__descriptor;
        NOTE(self, "You were warned (%s) and chose to send it.",
             codec_enum_name(type, enum_from_json_name(type, json_string_value(kind), self->arena),
                             ' ', self->arena));
    }
    if (json_object_get(self->facts, "gaps") != NULL)
        NOTE(self, "It could not be compared with all of your files.");
}

static void tell_synced(struct telling *self)
{
    json_t *content = json_loads(self->record->content, 0, NULL);
    if (json_object_get(content, "text") != NULL) {
        self->story->more.label = "Its text";
        self->story->more.text = entry_private(content, "text", self->arena);
    }
    json_decref(content);
    NOTE(self, "That folder looked synced to a cloud, so treat the file as having left the house.");
}

static void tell_size(struct telling *self, const char *what)
{
    NOTE(self, "%s: %s.", what,
         counted((uint64_t)field_number(self->facts, "size"), "byte", self->arena));
    self->story->digest_note = arena_printf(self->arena, "The SHA-256 of those bytes is %s.",
                                            field_text(self->facts, "digest"));
}

static void tell_watch(struct telling *self)
{
    Pb__Schedule schedule = PB__SCHEDULE__INIT;
    schedule.period = field_number(self->facts, "period");
    schedule.until = field_number(self->facts, "until");
    NOTE(self, "It is the watch %s: %s. Each run has a record of its own.",
         field_text(self->facts, "draft"), phrase_schedule(&schedule, self->arena));
}

static void tell_watch_end(struct telling *self)
{
    const char *via = field_text(self->facts, "via");
    const char *watch = field_text(self->facts, "watch");
    if (strcmp(via, "person") == 0)
        NOTE(self, "You ended the watch %s.", watch);
    else if (strcmp(via, "restore") == 0)
        NOTE(self, "A restore ended the watch %s, in case you had since the backup.", watch);
    else
        NOTE(self, "The watch %s was ended, because its record was not what you signed.", watch);
}

/* A turn on another machine begins with a record of what was sent there. */
static bool went_far(struct telling *self)
{
    struct log_filter filter = { .after = self->record->seq,
                                 .conversation = self->record->conversation,
                                 .kinds = "far_task,web_message",
                                 .limit = 1,
                                 .by_index = true };
    struct log_page next = { 0 };
    struct error unknown;
    if (!log_page(self->log, filter, &next, self->arena, &unknown))
        return true;
    return next.count > 0 && kind_is(next.records[0]->kind, RECORD_FAR_TASK);
}

/* Up to the next message, which begins another turn. */
static bool tell_what_followed(struct telling *self)
{
    struct log_page *then = &self->story->then;
    struct log_filter filter = { .after = self->record->seq,
                                 .kinds = "web_message,search,fetch,fetch_refused",
                                 .conversation = self->record->conversation,
                                 .limit = 500,
                                 .by_index = true };
    if (!log_page(self->log, filter, then, self->arena, self->err))
        return false;
    const char *answer = entry_web_answer(self->log, self->record, self->arena);
    if (answer[0] != '\0') {
        self->story->more.label = "Answer";
        self->story->more.text = answer;
    }
    uint64_t requests = 0;
    for (size_t i = 0; i < then->count; i++) {
        if (kind_is(then->records[i]->kind, RECORD_WEB_MESSAGE))
            then->count = i;
        else if (!kind_is(then->records[i]->kind, RECORD_FETCH_REFUSED))
            requests++; /* a refusal follows its request, which was counted */
    }
    NOTE(self, "The web side has it, so treat it as public. %s %s.",
         went_far(self) ? "Its machine says, which nothing proves, that it then made"
                        : "It then made",
         requests > 0 ? counted(requests, "request", self->arena) : "no request");
    return true;
}

bool entry_open(sqlite3 *log, const Pb__AuditRecord *record, struct entry_story *out,
                struct arena *arena, struct error *err)
{
    json_t *facts = json_loads(record->facts, 0, NULL);
    struct telling self = { log, record, facts, out, arena, err };
    *out = (struct entry_story){ .after = { ENTRY_ABOUT, entry_subject(record, arena) } };
    bool typed = kind_is(record->kind, RECORD_WEB_MESSAGE);
    bool ok = true;
    if (kind_is(record->kind, RECORD_RECOVERED))
        NOTE(&self, "A restore copied this from a log that it could not verify. It was: %s.",
             kind_named(field_text(facts, "was"))->how);
    else if (json_object_get(facts, "draft") != NULL)
        ok = tell_draft(&self);
    if (typed)
        tell_typed(&self);
    if (kind_is(record->kind, RECORD_WATCH))
        tell_watch(&self);
    if (kind_is(record->kind, RECORD_WATCH_END))
        tell_watch_end(&self);
    bool is_run = kind_is(record->kind, RECORD_WATCH_RUN);
    if (is_run)
        NOTE(&self, "The watch %s sent the words that you signed, which adds no hidden room.",
             field_text(facts, "watch"));
    if (ok && (typed || is_run || kind_is(record->kind, RECORD_APPROVE)))
        ok = tell_what_followed(&self);
    if (kind_is(record->kind, RECORD_LINK))
        tell_link(&self);
    if (kind_is(record->kind, RECORD_SYNCED))
        tell_synced(&self);
    if (kind_is(record->kind, RECORD_MODEL_REQUEST))
        tell_size(&self, "The web assistant sent a request to its model");
    if (kind_is(record->kind, RECORD_FAR_TASK))
        tell_size(&self, "The web conversation so far went to that machine");
    if (json_object_get(facts, "said_by") != NULL)
        NOTE(&self, "This is only the word of %s, which may have done more or less.",
             field_text(facts, "said_by"));
    if (kind_is(record->kind, RECORD_INTAKE))
        NOTE(&self, "Airlock asked %s for that account's %s.", field_text(facts, "host"),
             field_text(facts, "of"));
    if (kind_is(record->kind, RECORD_SEARCH))
        NOTE(&self, "Sent to %s", field_text(facts, "url"));
    if (kind_is(record->kind, RECORD_INTERLOCK_PASSED))
        NOTE(&self,
             "Another account's web work went on for too long, so local work ran beside it.");
    if (json_object_get(facts, "redirect") != NULL)
        NOTE(&self, "The page before sent it here.");
    if (out->after.text[0] == '\0') {
        out->after.label = NULL;
        out->after.text = NULL;
    }
    json_decref(facts);
    return ok;
}
