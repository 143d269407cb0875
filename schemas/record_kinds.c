#include "schemas/record_kinds.h"

#include <string.h>

#include "base/memory.h"

const struct record_kind record_kinds[] = {
    /* A draft's text, digest, bits and reading time, with the person's signature. Where they apply,
     * also `follows`, `allowed_bits` and `bound_void`. */
    [RECORD_APPROVE] = { "approve", "out", "airlock, signed", "text" },
    /* The same, with the signed `period`, `start` and `until` in seconds. */
    [RECORD_WATCH] = { "watch", "out", "watch, signed", "text" },
    /* The `watch`, its `text`, and the number of the `run`. */
    [RECORD_WATCH_RUN] = { "watch_run", "out", "sent by a watch", "text" },
    /* With any findings, `gaps` and `despite_gaps`. */
    [RECORD_WEB_MESSAGE] = { "web_message", "out", "typed by you", "text" },
    [RECORD_SEARCH] = { "search", "out", "web search", "query" },
    /* Each redirect is one too. */
    [RECORD_FETCH] = { "fetch", "out", "page requested", "url" },
    [RECORD_LINK] = { "link", "out", "link released", "url" },
    /* A copy that a restore made, with its kind as `was` and its hash as `was_hash`. */
    [RECORD_RECOVERED] = { "recovered", "out", "sent, recovered", "text" },
    /* Each try: its `server`, `model`, `size` and `digest`. */
    [RECORD_MODEL_REQUEST] = { "model_request", "out", "web model asked", "server" },
    /* A turn's `size` and `digest`. What that machine reports has `said_by`. */
    [RECORD_FAR_TASK] = { "far_task", "out", "to other machine", "machine" },
    [RECORD_SYNCED] = { "synced", "out", "saved to a cloud", "path" },
    [RECORD_MOVE] = { "move", "in", "moved to local", "" },
    [RECORD_IMPORT] = { "import", "in", "imported", "file" },
    [RECORD_INTAKE] = { "intake", "in", "account asked", "account" },
    /* Its text and findings are content. */
    [RECORD_DRAFT] = { "draft", "home", "draft made", "text" },
    [RECORD_DENY] = { "deny", "home", "draft not sent", "" },
    /* `via` the `person`, a `restore` or a failed `check`. */
    [RECORD_WATCH_END] = { "watch_end", "home", "watch ended", "text" },
    [RECORD_STOPPED] = { "stopped", "home", "message stopped", "findings" },
    [RECORD_FETCH_REFUSED] = { "fetch_refused", "home", "page blocked", "url" },
    [RECORD_REFUSAL] = { "refusal", "home", "refused", "reason" },
    [RECORD_VIOLATION] = { "violation", "home", "rules broken", "reason" },
    /* Local work stopped waiting for another account. */
    [RECORD_INTERLOCK_PASSED] = { "interlock_passed", "home", "stopped waiting", "" },
    /* For a draft, the record's `conversation` is the draft's id. */
    [RECORD_FORGET] = { "forget", "home", "forgotten", "" },
    /* In these four, the path is content. */
    [RECORD_SAVE] = { "save", "home", "answer saved", "path" },
    [RECORD_EXPORT] = { "export", "home", "chat exported", "path" },
    [RECORD_AUDIT_EXPORT] = { "audit_export", "home", "log exported", "path" },
    [RECORD_BACKUP] = { "backup", "home", "backup made", "path" },
    /* Where the backup ended, how many records were `kept`, and whether the log is `complete`. */
    [RECORD_RESTORE] = { "restore", "home", "backup restored", "" },
    /* Each old and new value, except secrets. */
    [RECORD_SETTINGS] = { "settings", "home", "settings changed", "" },
    /* Always record 1, with the two public keys. */
    [RECORD_CREATED] = { "created", "home", "log started", "" },
    /* The log did not end with its signed head. It never verifies again. */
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
