/* One message, in any of the exports' spellings. */
#include <fnmatch.h>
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
    { "think", REASON(REASONING_NOTES) },
    { "thoughts", REASON(REASONING_NOTES) },
    { "tool_use", REASON(TOOL_CALLS_AND_RESULTS) },
    { "tool_call", REASON(TOOL_CALLS_AND_RESULTS) },
    { "tool_result", REASON(TOOL_CALLS_AND_RESULTS) },
    { "execution_output", REASON(TOOL_CALLS_AND_RESULTS) },
    { "tether_quote", REASON(TOOL_CALLS_AND_RESULTS) },
    { "tether_browsing_display", REASON(TOOL_CALLS_AND_RESULTS) },
    { "user_editable_context", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
    { "model_editable_context", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
    { "system_error", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
    { "injected_prompt_block", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
    { "token_budget", REASON(SYSTEM_OR_HIDDEN_MESSAGES) },
};

/* Something in an answer that the assistant's own app does not show as words. */
struct aside {
    const char *start, *end;
    int reason;
};

/* Open WebUI's, then ChatGPT's citations. The first release dropped exactly these, and its imports
 * are known by what it kept. So a new one must be dropped in a later step, as `code_run` is. */
static const struct aside asides[] = {
    { "<details type=\"reasoning\"", "</details>", REASON(REASONING_NOTES) },
    { "<details type=\"tool_calls\"", "</details>", REASON(TOOL_CALLS_AND_RESULTS) },
    { "\uE200cite", "\uE201", REASON(CITATIONS) },
    { "\uE200filecite", "\uE201", REASON(CITATIONS) },
    { "\uE203", "\uE203", WORDS },
    { "\uE204", "\uE204", WORDS },
    { "\uE206", "\uE206", WORDS },
};
static const struct aside code_run = { "<details type=\"code_interpreter\"", "</details>",
                                       REASON(TOOL_CALLS_AND_RESULTS) };

const char *message_speaker(json_t *message)
{
    return json_text(FIELD(message, "author.role", "role", "sender"));
}

bool message_recognize(json_t *value)
{
    return message_speaker(value)[0] != '\0' && FIELD(value, "messages", "chat", "mapping") == NULL;
}

int64_t message_time(json_t *message)
{
    return json_time(FIELD(message, "create_time", "created_at", "timestamp", "createdAt"));
}

static bool matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

static void count_wordless(const char *kind, struct tally *tally)
{
    if (matches(kind, "*@(image|audio|video|file|document|asset)*"))
        tally->omitted[REASON(PICTURES_AND_ATTACHMENTS)]++;
    else if (matches(kind, "*@(_call|_call_output|code_interpreter)"))
        tally->omitted[REASON(TOOL_CALLS_AND_RESULTS)]++;
    else
        tally->omitted[REASON(PARTS_OF_AN_UNKNOWN_KIND)]++;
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
    const char *kind = json_text(FIELD(content, "content_type", "type"));
    int reason = reason_for(kind);
    json_t *words = FIELD(content, "parts", "text.value", "text", "refusal");
    if (reason != WORDS)
        tally->omitted[reason]++;
    else if (words != NULL)
        read_content(words, text, tally);
    else if (json_object_get(content, "text") == NULL)
        count_wordless(kind, tally);
}

/* Since 0.10, Open WebUI keeps an answer only as a list of steps. One step's parts run together. */
static void read_output(json_t *steps, struct buf *text, struct tally *tally)
{
    for (size_t i = 0; i < json_array_size(steps); i++) {
        json_t *step = json_array_get(steps, i);
        json_t *parts = FIELD(step, "content");
        /* Its screen shows the parts of any step but a thought, whatever the step is called. */
        if (parts == NULL || reason_for(json_text(FIELD(step, "type"))) != WORDS) {
            read_content(step, text, tally);
            continue;
        }
        struct buf words = { 0 };
        buf_puts(&words, json_text(parts));
        for (size_t part = 0; part < json_array_size(parts); part++) {
            struct buf piece = { 0 };
            read_content(json_array_get(parts, part), &piece, tally);
            buf_append(&words, buf_slice(&piece));
            buf_free(&piece);
        }
        if (slice_trim(buf_slice(&words)).len > 0) {
            if (text->len > 0)
                buf_puts(text, "\n\n");
            buf_append(text, buf_slice(&words));
        }
        buf_free(&words);
    }
}

static void drop_aside(struct buf *text, const struct aside *aside, struct tally *tally)
{
    const char *rest = buf_text(text);
    struct buf kept = { 0 };
    for (;;) {
        const char *start = strstr(rest, aside->start);
        if (start == NULL)
            break;
        const char *end = strstr(start, aside->end);
        if (end == NULL)
            break;
        buf_append(&kept, (struct slice){ rest, (size_t)(start - rest) });
        rest = end + strlen(aside->end);
        if (aside->reason != WORDS)
            tally->omitted[aside->reason]++;
        if (aside->start[0] == '<') /* it had lines of its own */
            rest += strspn(rest, "\n");
    }
    buf_puts(&kept, rest);
    buf_free(text);
    *text = kept;
}

#define PERSON "@(user|human)"
#define ASSISTANT "@(assistant|model)"

/* LibreChat names the model or the person as the sender, and tells them apart by a flag. */
static const char *role_of(json_t *message)
{
    json_t *by_person = FIELD(message, "isCreatedByUser");
    if (json_is_true(by_person))
        return "user";
    if (json_is_false(by_person))
        return "assistant";
    return message_speaker(message);
}

/* Only the two speakers' own words are kept, so no export can bring a system prompt. */
static int reason_to_omit(json_t *message)
{
    const char *role = role_of(message);
    const char *recipient = json_text(FIELD(message, "recipient"));
    if (matches(role, "@(tool|function)") || !matches(recipient, "?(all)"))
        return REASON(TOOL_CALLS_AND_RESULTS);
    if (matches(role, "@(system|developer|session_meta)"))
        return REASON(SYSTEM_OR_HIDDEN_MESSAGES);
    if (json_is_true(FIELD(message, "metadata.is_visually_hidden_from_conversation")))
        return REASON(SYSTEM_OR_HIDDEN_MESSAGES);
    if (!matches(role, PERSON) && !matches(role, ASSISTANT))
        return REASON(MESSAGES_OF_AN_UNKNOWN_KIND);
    return WORDS;
}

/* Claude's `text` repeats a message's parts, even those that are not the speaker's words. */
static bool only_repeats_a_part(json_t *message)
{
    struct slice text = slice_trim(slice_of(json_text(FIELD(message, "text"))));
    json_t *parts = FIELD(message, "content");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const char *unsaid = json_text(FIELD(json_array_get(parts, i), "thinking", "prompt"));
        if (unsaid[0] != '\0' && slice_equal(text, slice_trim(slice_of(unsaid))))
            return true;
    }
    return false;
}

static void count_what_is_beside(json_t *message, struct tally *tally)
{
    tally->omitted[REASON(TOOL_CALLS_AND_RESULTS)] += json_array_size(FIELD(message, "tool_calls"));
    tally->omitted[REASON(PICTURES_AND_ATTACHMENTS)] +=
        json_array_size(FIELD(message, "attachments")) + json_array_size(FIELD(message, "files"));
    if (FIELD(message, "reasoning", "reasoning_content") != NULL)
        tally->omitted[REASON(REASONING_NOTES)]++;
}

static void read_words(json_t *message, struct said *said, struct tally *tally)
{
    read_content(FIELD(message, "content"), &said->text, tally);
    bool parts_are_wordless = said->text.len == 0;
    if (parts_are_wordless)
        read_content(FIELD(message, "text", "refusal"), &said->text, tally);
    count_what_is_beside(message, tally);
    if (said->role == PB__MESSAGE__ROLE__ASSISTANT)
        for (size_t i = 0; i < COUNT(asides); i++)
            drop_aside(&said->text, &asides[i], tally);

    /* The first release went only this far, and knew only these speakers. */
    const char *speaker = message_speaker(message);
    if (matches(speaker, PERSON) || matches(speaker, ASSISTANT))
        buf_append(&said->former, buf_slice(&said->text));

    if (parts_are_wordless && only_repeats_a_part(message))
        buf_truncate(&said->text, 0);
    if (said->role != PB__MESSAGE__ROLE__ASSISTANT)
        return;
    drop_aside(&said->text, &code_run, tally);
    if (slice_trim(buf_slice(&said->text)).len == 0) {
        buf_truncate(&said->text, 0);
        read_output(FIELD(message, "output"), &said->text, tally);
    }
    if (FIELD(message, "isCreatedByUser") != NULL)
        marks_unescape(&said->text);
    marks_resolve(&said->text, tally);
    if (said->text.len > 0) /* else they would pass for all that the message had */
        tally->omitted[REASON(CITATIONS)] += json_array_size(FIELD(message, "sources"));
}

static uint64_t count_understood(const struct tally *tally)
{
    uint64_t count = 0;
    for (size_t reason = 0; reason < REASON_COUNT; reason++)
        if (reason != REASON(PARTS_OF_AN_UNKNOWN_KIND))
            count += tally->omitted[reason];
    return count;
}

static bool has_failed(json_t *message)
{
    json_t *error = FIELD(message, "error");
    return error != NULL && !json_is_false(error);
}

struct said message_read(json_t *message, struct tally *tally)
{
    struct said said = { .role = PB__MESSAGE__ROLE__ASSISTANT };
    int reason = reason_to_omit(message);
    if (reason != WORDS) {
        tally->omitted[reason]++;
        said.unknown = reason == REASON(MESSAGES_OF_AN_UNKNOWN_KIND);
        return said;
    }
    if (matches(role_of(message), PERSON))
        said.role = PB__MESSAGE__ROLE__USER;
    uint64_t understood = count_understood(tally);
    read_words(message, &said, tally);

    /* With no words, and nothing else in their place, they may be in a field that is new to us. */
    bool has_words = slice_trim(buf_slice(&said.text)).len > 0;
    if (!has_words && count_understood(tally) == understood) {
        tally->omitted[REASON(MESSAGES_WITHOUT_WORDS)]++;
        said.unknown = !has_failed(message);
    }
    return said;
}
