#include "tui/admin/audit/entry.h"

#include <string.h>

#include "tui/admin/audit/restores.h"
#include "tui/kit/as_json.h"
#include "tui/kit/inert.h"

/* `list` has commas between its names. */
static bool is_listed(const char *name, const char *list)
{
    struct slice rest = slice_of(list);
    struct slice listed;
    while (slice_split(&rest, ',', &listed))
        if (slice_equal(listed, slice_of(name)))
            return true;
    return false;
}

const char *kinds_going(const char *direction, const char *kinds, struct arena *arena)
{
    struct buf list = { 0 };
    for (size_t i = 0; i < record_kind_count; i++) {
        const struct record_kind *kind = &record_kinds[i];
        if (strcmp(kind->direction, direction) != 0)
            continue;
        if (kinds != NULL && !is_listed(kind->name, kinds))
            continue;
        if (list.len > 0)
            buf_putc(&list, ',');
        buf_puts(&list, kind->name);
    }
    return arena_take(arena, &list);
}

static void list_changes(json_t *changes, struct buf *out)
{
    const char *key;
    json_t *change;
    json_object_foreach(changes, key, change)
    {
        if (out->len > 0)
            buf_putc(out, '\n');
        buf_printf(out, "%s: \"%s\" became \"%s\"", key, field_text(change, "from"),
                   field_text(change, "to"));
    }
}

static void list_strings(const json_t *array, struct buf *out)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item == NULL)
            continue;
        if (i > 0)
            buf_puts(out, ", ");
        buf_puts(out, item);
    }
}

const char *entry_private(const json_t *content, const char *name, struct arena *arena)
{
    if (content == NULL)
        return "(private, and not kept)";
    return inert_text(field_text(content, name), slice_of(""), arena);
}

static bool moved_into_another(const Pb__AuditRecord *record, const json_t *facts)
{
    if (json_object_get(facts, "into") == NULL)
        return false;
    return strcmp(field_text(facts, "into"), record->conversation) != 0;
}

const char *entry_subject(const Pb__AuditRecord *record, struct arena *arena)
{
    const char *field = kind_named(record->kind)->subject;
    json_t *facts = json_loads(record->facts, 0, NULL);
    json_t *content = json_loads(record->content, 0, NULL);
    const json_t *fact = json_object_get(facts, field);
    bool had_content = record->content_hash.len > 0;
    bool by_the_assistant = strcmp(field, "text") == 0;
    struct buf text = { 0 };
    if (json_object_get(facts, "said_by") != NULL)
        buf_puts(&text, "(the other machine's word) ");
    if (kind_is(record->kind, RECORD_SETTINGS))
        list_changes(facts, &text);
    else if (kind_is(record->kind, RECORD_RESTORE))
        buf_puts(&text, restore_words(record, arena));
    else if (moved_into_another(record, facts))
        buf_printf(&text, "into conversation %s", field_text(facts, "into"));
    else if (had_content && (content == NULL || by_the_assistant))
        buf_puts(&text, entry_private(content, field, arena));
    else if (json_array_size(fact) == 0 && kind_is(record->kind, RECORD_STOPPED))
        list_strings(json_object_get(facts, "gaps"), &text);
    else if (json_is_array(fact))
        list_strings(fact, &text);
    else if (fact != NULL)
        buf_puts(&text, field_text(facts, field));
    else
        buf_puts(&text, field_text(content, field));
    json_decref(facts);
    json_decref(content);
    return arena_take(arena, &text);
}

const char *entry_subject_in_words(const Pb__AuditRecord *record, struct arena *arena)
{
    const char *subject = entry_subject(record, arena);
    if (!kind_is(record->kind, RECORD_STOPPED))
        return subject;
    struct buf words = { 0 };
    struct slice rest = slice_of(subject);
    struct slice reason;
    while (slice_split(&rest, ',', &reason)) {
        char *name = arena_text(arena, slice_trim(reason));
        for (char *at = strchr(name, '_'); at != NULL; at = strchr(at, '_'))
            *at = ' ';
        if (strstr(buf_text(&words), name) == NULL)
            buf_printf(&words, "%s%s", words.len > 0 ? ", " : "", name);
    }
    return arena_take(arena, &words);
}

const char *entry_title(sqlite3 *log, const Pb__AuditRecord *record, struct arena *arena)
{
    const char *title = log_lookup(log, arena, "SELECT title FROM conversations WHERE id = %Q",
                                   record->conversation);
    if (title[0] == '\0')
        return record->conversation;
    return title;
}

/* There are several if an answer was cut off and tried again. The + keeps SQLite on the narrower
 * index. */
const char *entry_web_answer(sqlite3 *log, const Pb__AuditRecord *record, struct arena *arena)
{
    return log_lookup(
        log, arena,
        "SELECT (SELECT group_concat(text, char(10)) FROM messages"
        "    WHERE conversation = sent.conversation AND side = 'web' AND role = 'assistant'"
        "    AND id > sent.id AND id < coalesce((SELECT min(id) FROM messages"
        "        WHERE conversation = sent.conversation AND role = 'user' AND id > sent.id), %lld))"
        " FROM messages AS sent WHERE record = %llu AND +conversation = %Q",
        (long long)INT64_MAX, record->seq, record->conversation);
}

json_t *entry_as_json(const Pb__AuditRecord *record)
{
    const char *conversation = NULL;
    if (record->conversation[0] != '\0')
        conversation = record->conversation;
    json_t *facts = json_loads(record->facts, 0, NULL);
    json_t *content = json_loads(record->content, 0, NULL);
    bool forgotten = record->content_hash.len > 0 && record->content[0] == '\0';
    return json_pack("{sI so? ss ss ss? so? so? sb}", "seq", (json_int_t)record->seq, "time",
                     time_as_json(record->time), "kind", record->kind, "direction",
                     kind_named(record->kind)->direction, "conversation", conversation, "facts",
                     facts, "content", content, "forgotten", forgotten);
}
