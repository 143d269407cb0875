#include "schemas/record_kinds.h"

#include <string.h>

#include "base/memory.h"

const struct record_kind record_kinds[] = {
    [RECORD_APPROVE] = { "approve", "out", "airlock, signed", "text" },
    [RECORD_WATCH] = { "watch", "out", "watch, signed", "text" },
    [RECORD_WATCH_RUN] = { "watch_run", "out", "sent by a watch", "text" },
    [RECORD_WEB_MESSAGE] = { "web_message", "out", "typed by you", "text" },
    [RECORD_SEARCH] = { "search", "out", "web search", "query" },
    [RECORD_FETCH] = { "fetch", "out", "page requested", "url" },
    [RECORD_LINK] = { "link", "out", "link released", "url" },
    [RECORD_RECOVERED] = { "recovered", "out", "sent, recovered", "text" },
    [RECORD_MODEL_REQUEST] = { "model_request", "out", "web model asked", "server" },
    [RECORD_FAR_TASK] = { "far_task", "out", "to other machine", "machine" },
    [RECORD_SYNCED] = { "synced", "out", "saved to a cloud", "path" },
    [RECORD_MOVE] = { "move", "in", "moved to local", "" },
    [RECORD_IMPORT] = { "import", "in", "imported", "file" },
    [RECORD_INTAKE] = { "intake", "in", "account asked", "account" },
    [RECORD_DRAFT] = { "draft", "home", "draft made", "text" },
    [RECORD_DENY] = { "deny", "home", "draft not sent", "" },
    [RECORD_WATCH_END] = { "watch_end", "home", "watch ended", "text" },
    [RECORD_STOPPED] = { "stopped", "home", "message stopped", "findings" },
    [RECORD_FETCH_REFUSED] = { "fetch_refused", "home", "page blocked", "url" },
    [RECORD_REFUSAL] = { "refusal", "home", "refused", "reason" },
    [RECORD_VIOLATION] = { "violation", "home", "rules broken", "reason" },
    [RECORD_INTERLOCK_PASSED] = { "interlock_passed", "home", "stopped waiting", "" },
    [RECORD_FORGET] = { "forget", "home", "forgotten", "" },
    [RECORD_SAVE] = { "save", "home", "answer saved", "path" },
    [RECORD_EXPORT] = { "export", "home", "chat exported", "path" },
    [RECORD_AUDIT_EXPORT] = { "audit_export", "home", "log exported", "path" },
    [RECORD_BACKUP] = { "backup", "home", "backup made", "path" },
    [RECORD_RESTORE] = { "restore", "home", "backup restored", "" },
    [RECORD_SETTINGS] = { "settings", "home", "settings changed", "" },
    [RECORD_CREATED] = { "created", "home", "log started", "" },
    [RECORD_DAMAGE] = { "damage", "home", "LOG DAMAGED", "reason" },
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

bool kind_is(const char *name, enum record_kind_id id)
{
    return strcmp(name, record_kinds[id].name) == 0;
}
