#include "tui/admin/audit/entry.h"

#include <string.h>

#include "tui/kit/as_json.h"
#include "tui/kit/inert.h"

const struct record_kind record_kinds[] = {
    { "approve", "out", "airlock, signed", "text" },
    { "web_message", "out", "typed by you", "text" },
    { "search", "out", "web search", "query" },
    { "fetch", "out", "page requested", "url" },
    { "move", "in", "moved to local", "" },
    { "import", "in", "imported", "file" },
    { "draft", "home", "draft made", "text" },
    { "deny", "home", "draft not sent", "" },
    { "stopped", "home", "message stopped", "findings" },
    { "fetch_refused", "home", "page blocked", "url" },
    { "refusal", "home", "refused", "reason" },
    { "violation", "home", "rules broken", "reason" },
    { "interlock_passed", "home", "stopped waiting", "" },
    { "forget", "home", "forgotten", "" },
    { "save", "home", "answer saved", "path" },
    { "export", "home", "chat exported", "path" },
    { "audit_export", "home", "log exported", "path" },
    { "backup", "home", "backup made", "path" },
    { "settings", "home", "settings changed", "" },
    { "created", "home", "log started", "" },
    { "damage", "home", "LOG DAMAGED", "reason" },
};
const size_t record_kind_count = COUNT(record_kinds);

const struct record_kind *kind_named(const char *name)
{
    static const struct record_kind unknown = { "", "home", "unknown", "" };
    for (size_t i = 0; i < COUNT(record_kinds); i++)
        if (strcmp(record_kinds[i].name, name) == 0)
            return &record_kinds[i];
    return &unknown;
}

const char *kinds_going(const char *direction, const char *kinds, struct arena *arena)
{
    const char *list = "", *wanted = kinds ? arena_printf(arena, ",%s,", kinds) : NULL;
    for (const struct record_kind *kind = record_kinds; kind < record_kinds + record_kind_count;
         kind++)
        if (strcmp(kind->direction, direction) == 0 &&
            (wanted == NULL || strstr(wanted, arena_printf(arena, ",%s,", kind->name))))
            list = arena_printf(arena, "%s%s%s", list, list[0] ? "," : "", kind->name);
    return list;
}

static void list_changes(json_t *changes, struct buf *out)
{
    const char *key;
    json_t *change;
    json_object_foreach(changes, key, change)
        buf_printf(out, "%s%s: \"%s\" became \"%s\"", out->len ? "\n" : "", key,
                   field_text(change, "from"), field_text(change, "to"));
}

const char *entry_private(const json_t *content, const char *name, struct arena *arena)
{
    return content ? inert_text(field_text(content, name), slice_of(""), arena)
                   : "(private, and not kept)";
}

const char *entry_subject(const Pb__AuditRecord *record, struct arena *arena)
{
    const char *name = kind_named(record->kind)->subject;
    json_t *facts = json_loads(record->facts, 0, NULL);
    json_t *content = json_loads(record->content, 0, NULL), *list = json_object_get(facts, name);
    struct buf text = { 0 };
    if (strcmp(record->kind, "settings") == 0)
        list_changes(facts, &text);
    else if (json_object_get(facts, "into") &&
             strcmp(field_text(facts, "into"), record->conversation) != 0)
        buf_printf(&text, "into conversation %s", field_text(facts, "into"));
    else if (record->content_hash.len > 0 && (content == NULL || strcmp(name, "text") == 0))
        buf_puts(&text, entry_private(content, name, arena));
    else
        buf_puts(&text, field_text(list ? facts : content, name));
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            buf_printf(&text, "%s%s", i ? ", " : "", json_string_value(json_array_get(list, i)));
    const char *subject = arena_take(arena, &text);
    json_decref(facts);
    json_decref(content);
    return subject;
}

const char *entry_title(sqlite3 *log, const Pb__AuditRecord *record, struct arena *arena)
{
    const char *title = log_lookup(log, arena, "SELECT title FROM conversations WHERE id = %Q",
                                   record->conversation);
    return title[0] != '\0' ? title : record->conversation;
}

json_t *entry_as_json(const Pb__AuditRecord *record)
{
    return json_pack("{sI so? ss ss ss? so? so? sb}", "seq", (json_int_t)record->seq, "time",
                     time_as_json(record->time), "kind", record->kind, "direction",
                     kind_named(record->kind)->direction, "conversation",
                     record->conversation[0] ? record->conversation : NULL, "facts",
                     json_loads(record->facts, 0, NULL), "content",
                     json_loads(record->content, 0, NULL), "forgotten",
                     record->content_hash.len > 0 && record->content[0] == '\0');
}
