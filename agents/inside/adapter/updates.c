#include "agents/inside/adapter/updates.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/adapter/mcp.h"
#include "agents/inside/adapter/turn.h"
#include "agents/inside/tools/evidence.h"

static const struct {
    const char *kind;
    Pb__Activity__Kind activity;
} activities[] = {
    { "execute", PB__ACTIVITY__KIND__RAN_COMMAND },
    { "read", PB__ACTIVITY__KIND__OPENED_FILE },
    { "edit", PB__ACTIVITY__KIND__WROTE_FILE },
};

/* A file's path says more than a title does. */
static const char *subject_of(const json_t *call)
{
    const char *path = text_at(json_array_get(json_object_get(call, "locations"), 0), "path");
    return path[0] && !text_is(call, "kind", "execute") ? path : text_at(call, "title");
}

static Pb__Activity__Kind kind_of(const json_t *call)
{
    for (size_t i = 0; i < COUNT(activities); i++)
        if (text_is(call, "kind", activities[i].kind))
            return activities[i].activity;
    return PB__ACTIVITY__KIND__USED_TOOL;
}

/* What the agent's own tools gave it, as far as it tells us, is evidence like any other. */
static void keep_evidence(const json_t *call, Pb__Activity__Kind kind)
{
    char *input = json_dumps(json_object_get(call, "rawInput"), JSON_ENCODE_ANY);
    bool only_looked = text_is(call, "kind", "read") || text_is(call, "kind", "search");
    if (input != NULL && !only_looked)
        evidence_own_words(input);
    free(input);
    struct buf output = { 0 };
    const json_t *blocks = json_object_get(call, "content");
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        const json_t *block = json_object_get(json_array_get(blocks, i), "content");
        buf_printf(&output, "%s\n", text_at(block, "text"));
    }
    if (kind == PB__ACTIVITY__KIND__OPENED_FILE && output.len > 0) {
        Pb__Source source = PB__SOURCE__INIT;
        source.path = subject_of(call);
        source.text = buf_text(&output);
        evidence_add(&source);
    } else if (kind == PB__ACTIVITY__KIND__RAN_COMMAND || text_is(call, "kind", "search")) {
        evidence_command(subject_of(call), buf_text(&output));
    }
    buf_free(&output);
}

/* Our own tools report for themselves. But a command or a path may hold their names too. */
static void report(const json_t *call)
{
    Pb__Activity__Kind kind = kind_of(call);
    bool ours = kind == PB__ACTIVITY__KIND__USED_TOOL && json_object_get(call, "ours") != NULL;
    if (ours || subject_of(call)[0] == '\0')
        return;
    bool failed = text_is(call, "status", "failed");
    if (failed && kind != PB__ACTIVITY__KIND__RAN_COMMAND)
        kind = PB__ACTIVITY__KIND__USED_TOOL; /* nothing was opened or written */
    door_take();
    door_activity(kind, subject_of(call), failed ? "it failed" : "");
    keep_evidence(call, kind);
    door_release();
}

void updates_settle(struct updates *updates)
{
    json_t *calls = updates->calls;
    for (void *at = json_object_iter(calls); at != NULL; at = json_object_iter_next(calls, at))
        report(json_object_iter_value(at));
    json_object_clear(calls);
}

/* An update holds only what has changed. */
static void take_call(struct updates *updates, const json_t *update)
{
    static const char *const kept[] = { "title",     "kind",    "status",
                                        "locations", "content", "rawInput" };
    const char *id = text_at(update, "toolCallId");
    if (updates->calls == NULL)
        updates->calls = json_object();
    if (text_is(update, "sessionUpdate", "tool_call")) {
        json_object_set_new(updates->calls, id, json_object());
        if (!updates->stream)
            buf_truncate(&updates->text, 0);
        updates->in_paragraph = false;
    }
    json_t *call = json_object_get(updates->calls, id);
    for (size_t i = 0; i < COUNT(kept); i++)
        if (!json_is_null(json_object_get(update, kept[i])))
            json_object_set(call, kept[i], json_object_get(update, kept[i]));
    if (mcp_is_named_in(text_at(update, "title")))
        json_object_set_new(call, "ours", json_true());
    if (text_is(call, "status", "completed") || text_is(call, "status", "failed")) {
        report(call);
        json_object_del(updates->calls, id);
    }
}

static void take_text(struct updates *updates, const char *text)
{
    while (!updates->in_paragraph && isspace((unsigned char)text[0]))
        text++;
    if (text[0] == '\0' || turn.overflowed)
        return;
    if (updates->stream) {
        const char *before = updates->spoke && !updates->in_paragraph ? "\n\n" : "";
        door_take();
        door_text(before);
        door_text(text);
        door_release();
        /* Past this, the check only needs to see that the answer is too long for it. */
        if (updates->text.len <= AGENT_MESSAGE_MAX)
            buf_printf(&updates->text, "%s%s", before, text);
    } else if (updates->text.len + strlen(text) <= AGENT_MESSAGE_MAX) {
        buf_puts(&updates->text, text);
    } else {
        turn_fail("the agent wrote more than 4 MiB");
    }
    updates->spoke = updates->in_paragraph = true;
}

void updates_take(struct updates *updates, json_t *untrusted_update)
{
    const char *kind = text_at(untrusted_update, "sessionUpdate");
    if (strcmp(kind, "agent_message_chunk") == 0)
        take_text(updates, text_at(json_object_get(untrusted_update, "content"), "text"));
    else if (strcmp(kind, "tool_call") == 0 || strcmp(kind, "tool_call_update") == 0)
        take_call(updates, untrusted_update);
}
