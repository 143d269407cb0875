/* One message, in any of the exports' spellings. */
#include <string.h>

#include "agents/inside/importer/importer.h"

enum { WORDS = -1 }; /* in place of a reason to leave something out */

/* The kinds of content that are not part of what was said. */
static const struct {
    const char *name;
    int reason;
} kinds[] = {
    { "thinking", REASON(REASONING_NOTES) },
    { "redacted_thinking", REASON(REASONING_NOTES) },
    { "reasoning", REASON(REASONING_NOTES) },
    { "reasoning_recap", REASON(REASONING_NOTES) },
    { "thoughts", REASON(REASONING_NOTES) },
    { "tool_use", REASON(TOOL_CALLS_AND_RESULTS) },
    { "tool_result", REASON(TOOL_CALLS_AND_RESULTS) },
    { "execution_output", REASON(TOOL_CALLS_AND_RESULTS) },
    { "tether_quote", REASON(TOOL_CALLS_AND_RESULTS) },
    { "tether_browsing_display", REASON(TOOL_CALLS_AND_RESULTS) },
    { "user_editable_context", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
    { "model_editable_context", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
    { "system_error", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
    { "token_budget", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
};

/* Marks that an assistant's own app keeps invisible in an answer: Open WebUI's, then ChatGPT's
 * citations. */
static const struct {
    const char *start, *end;
    int reason;
} asides[] = {
    { "<details type=\"reasoning\"", "</details>", REASON(REASONING_NOTES) },
    { "<details type=\"tool_calls\"", "</details>", REASON(TOOL_CALLS_AND_RESULTS) },
    { "\uE200cite", "\uE201", WORDS },
    { "\uE200filecite", "\uE201", WORDS },
    { "\uE203", "\uE203", WORDS },
    { "\uE204", "\uE204", WORDS },
    { "\uE206", "\uE206", WORDS },
};

static const char *role_of(json_t *message)
{
    return json_text(FIELD(message, "author.role", "role", "sender"));
}

bool message_recognize(json_t *value)
{
    return role_of(value)[0] != '\0' && FIELD(value, "messages", "chat", "mapping") == NULL;
}

int64_t message_time(json_t *message)
{
    return json_time(FIELD(message, "create_time", "created_at", "timestamp"));
}

static int reason_for(const char *kind)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (strcmp(kinds[i].name, kind) == 0)
            return kinds[i].reason;
    return WORDS;
}

/* A string, a list of parts, or a part. The tree's depth bounds the recursion. */
static void read_content(json_t *content, struct buf *text, struct tally *tally)
{
    if (json_string_length(content) > 0) {
        buf_puts(text, text->len > 0 ? "\n\n" : "");
        buf_puts(text, json_text(content));
    }
    for (size_t i = 0; i < json_array_size(content); i++)
        read_content(json_array_get(content, i), text, tally);
    if (!json_is_object(content))
        return;
    int reason = reason_for(json_text(FIELD(content, "content_type", "type")));
    json_t *words = FIELD(content, "parts", "text.value", "text", "refusal");
    if (reason != WORDS)
        tally->omitted[reason]++;
    else if (words != NULL)
        read_content(words, text, tally);
    else if (json_object_get(content, "text") == NULL)
        tally->omitted[REASON(PICTURES_AND_ATTACHMENTS)]++;
}

static void drop_asides(struct buf *text, struct tally *tally)
{
    for (size_t i = 0; i < COUNT(asides); i++) {
        const char *rest = buf_text(text);
        struct buf kept = { 0 };
        for (;;) {
            const char *start = strstr(rest, asides[i].start);
            if (start == NULL)
                break;
            const char *end = strstr(start, asides[i].end);
            if (end == NULL)
                break;
            buf_append(&kept, (struct slice){ rest, (size_t)(start - rest) });
            rest = end + strlen(asides[i].end);
            if (asides[i].reason != WORDS) {
                tally->omitted[asides[i].reason]++;
                rest += strspn(rest, "\n");
            }
        }
        buf_puts(&kept, rest);
        buf_free(text);
        *text = kept;
    }
}

static bool is(const char *role, const char *one, const char *other)
{
    return strcasecmp(role, one) == 0 || strcasecmp(role, other) == 0;
}

/* Only the two speakers' own words are kept, so no export can bring a system prompt. */
static int reason_to_omit(json_t *message)
{
    const char *role = role_of(message), *recipient = json_text(FIELD(message, "recipient"));
    if (is(role, "tool", "function") || !is(recipient, "", "all"))
        return REASON(TOOL_CALLS_AND_RESULTS);
    if ((!is(role, "user", "human") && !is(role, "assistant", "model")) ||
        json_is_true(FIELD(message, "metadata.is_visually_hidden_from_conversation")))
        return REASON(SYSTEM_OR_HIDDEN_MESSAGES);
    return WORDS;
}

Pb__Message__Role message_read(json_t *message, struct buf *text, struct tally *tally)
{
    int reason = reason_to_omit(message);
    if (reason != WORDS) {
        tally->omitted[reason]++;
        return PB__MESSAGE__ROLE__ASSISTANT;
    }
    read_content(FIELD(message, "content"), text, tally);
    if (text->len == 0)
        read_content(FIELD(message, "text", "refusal"), text, tally);
    tally->omitted[REASON(TOOL_CALLS_AND_RESULTS)] += json_array_size(FIELD(message, "tool_calls"));
    tally->omitted[REASON(PICTURES_AND_ATTACHMENTS)] +=
        json_array_size(FIELD(message, "attachments")) + json_array_size(FIELD(message, "files"));
    if (is(role_of(message), "user", "human"))
        return PB__MESSAGE__ROLE__USER;
    drop_asides(text, tally);
    return PB__MESSAGE__ROLE__ASSISTANT;
}
