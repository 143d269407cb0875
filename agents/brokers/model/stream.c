/* Turns a server's bytes into lines, the lines into events, and each event's JSON into text,
 * thoughts and tool calls. Servers differ in the details, so much of this file forgives a quirk. */
#include "agents/brokers/model/stream.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"

#define THINK_START "<think>"
#define THINK_END "</think>"
enum { LEADING_SPACE_MAX = 64, ESCAPE_LEN = 6 };

/* The digit that follows \uD in the first and in the second half of a surrogate pair. */
#define FIRST_HALF "89ab"
#define SECOND_HALF "cdef"

/* Whether `at` is a \uD... escape whose next digit is one of `digits`. */
static bool is_surrogate(const char *at, const char *digits)
{
    if (strnlen(at, ESCAPE_LEN) < ESCAPE_LEN)
        return false;
    if (strncmp(at, "\\ud", 3) != 0 && strncmp(at, "\\uD", 3) != 0)
        return false;
    int digit = tolower((uint8_t)at[3]);
    return strchr(digits, digit) != NULL;
}

/* A server may cut a pair in two between events, and jansson refuses half of one. */
static void repair_surrogates(char *text)
{
    static const char replacement[ESCAPE_LEN] = { '\\', 'u', 'f', 'f', 'f', 'd' };
    char *at = strchr(text, '\\');
    while (at != NULL && at[1] != '\0') {
        if (is_surrogate(at, FIRST_HALF) && is_surrogate(at + ESCAPE_LEN, SECOND_HALF))
            at += ESCAPE_LEN;
        else if (is_surrogate(at, FIRST_HALF SECOND_HALF))
            memcpy(at, replacement, sizeof replacement);
        at = strchr(at + 2, '\\'); /* the character that was escaped may itself be a backslash */
    }
}

json_t *json_from_server(struct slice untrusted_bytes)
{
    if (untrusted_bytes.len == 0)
        return NULL;
    struct buf text = { 0 };
    utf8_repair(&text, untrusted_bytes);
    repair_surrogates(text.ptr);
    json_t *value = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL);
    buf_free(&text);
    return value;
}

const char *json_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    if (text == NULL)
        return "";
    return text;
}

static struct slice slice_at(const json_t *object, const char *key)
{
    return (struct slice){ json_text_at(object, key),
                           json_string_length(json_object_get(object, key)) };
}

/* Adds a piece to the answer, unless the answer would pass its limit. */
static void keep(struct stream *stream, struct buf *to, struct slice piece)
{
    size_t before = to->len;
    utf8_repair(to, piece);
    stream->answer_bytes += to->len - before;
    if (stream->answer_bytes > STREAM_ANSWER_MAX) {
        buf_truncate(to, before);
        stream->fault = FAULT_TOO_LONG;
    }
}

/* False if that much more thought would pass the limit. */
static bool count_thought(struct stream *stream, size_t bytes)
{
    stream->thought_bytes += bytes;
    if (stream->thought_bytes <= STREAM_EVENT_MAX)
        return true;
    stream->fault = FAULT_TOO_LONG;
    return false;
}

static void keep_thought(struct stream *stream, struct buf *to, struct slice piece)
{
    if (piece.len > 0 && count_thought(stream, piece.len))
        utf8_repair(to, piece);
}

static struct slice skip_space(struct slice text)
{
    while (text.len > 0 && isspace((uint8_t)text.ptr[0]))
        text = slice_skip(text, 1);
    return text;
}

/* Only a tag that opens the reply counts, so an answer may speak of such tags. Gives what cannot be
 * judged until more has come. */
static struct slice sift_thought(struct stream *stream, struct slice rest)
{
    if (stream->think == THINK_MAY_OPEN) {
        struct slice start = skip_space(rest);
        if (slice_starts(start, THINK_START))
            stream->think = THINK_OPEN;
        else if (rest.len < LEADING_SPACE_MAX && strncmp(THINK_START, start.ptr, start.len) == 0)
            return rest;
        else
            stream->think = THINK_PAST;
    }
    if (stream->think == THINK_OPEN) {
        size_t tag = strlen(THINK_END);
        const char *end = memmem(rest.ptr, rest.len, THINK_END, tag);
        if (end == NULL) {
            /* The thought is dropped, but its last bytes may be the start of the closing tag. */
            if (rest.len > tag)
                rest = slice_skip(rest, rest.len - tag);
            return rest;
        }
        rest = slice_skip(rest, (size_t)(end - rest.ptr) + tag);
        stream->think = THINK_CLOSED;
    }
    if (stream->think == THINK_CLOSED) {
        rest = skip_space(rest);
        if (rest.len > 0)
            stream->think = THINK_PAST;
    }
    keep(stream, &stream->text, rest);
    return slice_skip(rest, rest.len);
}

static void take_text(struct stream *stream, struct slice piece)
{
    if (piece.len == 0)
        return;
    buf_append(&stream->held, piece);
    struct slice undecided = sift_thought(stream, buf_slice(&stream->held));
    buf_drop_front(&stream->held, stream->held.len - undecided.len);
    stream->thinking = stream->think == THINK_OPEN;
    stream->signs_of_life++;
}

/* Some servers give every call the same index, and some give no id either. */
static bool begins_another(const struct stream_call *call, struct slice id, struct slice name,
                           struct slice arguments)
{
    bool both_have_ids = id.len > 0 && call->id.len > 0;
    if (both_have_ids && !slice_equal(id, buf_slice(&call->id)))
        return true;
    if (name.len == 0)
        return false;
    return slice_ends(buf_slice(&call->arguments), "}") && slice_starts(arguments, "{");
}

static struct stream_call *call_for(struct stream *stream, const json_t *fragment,
                                    struct slice name, struct slice arguments)
{
    json_int_t index = json_integer_value(json_object_get(fragment, "index"));
    struct slice id = slice_at(fragment, "id");
    struct stream_call *call = NULL;
    for (size_t i = 0; i < stream->call_count; i++)
        if (stream->calls[i].index == index)
            call = &stream->calls[i];
    if (call == NULL || begins_another(call, id, name, arguments)) {
        if (stream->call_count == STREAM_CALLS_MAX)
            return NULL;
        call = &stream->calls[stream->call_count++];
        call->index = index;
    }
    if (call->id.len == 0)
        keep(stream, &call->id, id);
    return call;
}

static int dump_to_buf(const char *bytes, size_t len, void *out)
{
    buf_append(out, (struct slice){ bytes, len });
    return 0;
}

static void take_call(struct stream *stream, const json_t *fragment)
{
    const json_t *function = json_object_get(fragment, "function");
    struct slice name = slice_at(function, "name");
    struct buf arguments = { 0 };
    if (json_is_object(json_object_get(function, "arguments")))
        json_dump_callback(json_object_get(function, "arguments"), dump_to_buf, &arguments, 0);
    else
        buf_append(&arguments, slice_at(function, "arguments"));
    struct stream_call *call = call_for(stream, fragment, name, buf_slice(&arguments));
    if (call == NULL) {
        stream->fault = FAULT_TOO_LONG;
    } else {
        if (!slice_equal(name, buf_slice(&call->name))) /* a repeat, not the next piece */
            keep(stream, &call->name, name);
        keep(stream, &call->arguments, buf_slice(&arguments));
        const json_t *google =
            json_object_get(json_object_get(fragment, "extra_content"), "google");
        if (call->signature.len == 0)
            keep_thought(stream, &call->signature, slice_at(google, "thought_signature"));
    }
    buf_free(&arguments);
    stream->thinking = false;
    stream->signs_of_life++;
}

static bool has_text_at(const json_t *object, const char *key)
{
    return json_text_at(object, key)[0] != '\0';
}

static void take_thought(struct stream *stream, const json_t *delta)
{
    json_t *details = json_object_get(delta, "reasoning_details");
    keep_thought(stream, &stream->reasoning, slice_at(delta, "reasoning_content"));
    if (json_array_size(details) > 0) {
        if (stream->reasoning_details == NULL)
            stream->reasoning_details = json_array();
        if (count_thought(stream, json_dumpb(details, NULL, 0, JSON_COMPACT)))
            json_array_extend(stream->reasoning_details, details);
    } else if (!has_text_at(delta, "reasoning") && !has_text_at(delta, "reasoning_content")) {
        return;
    }
    stream->thinking = true;
    stream->signs_of_life++;
}

static void take_delta(struct stream *stream, const json_t *delta)
{
    const json_t *parts = json_object_get(delta, "content");
    const json_t *calls = json_object_get(delta, "tool_calls");
    take_thought(stream, delta);
    take_text(stream, slice_at(delta, "content"));
    for (size_t i = 0; i < json_array_size(parts); i++)
        take_text(stream, slice_at(json_array_get(parts, i), "text"));
    for (size_t i = 0; i < json_array_size(calls); i++)
        take_call(stream, json_array_get(calls, i));
}

static enum stream_finish finish_named(const char *reason)
{
    static const struct {
        const char *reason;
        enum stream_finish finish;
    } known[] = {
        { "", FINISH_NONE },
        { "length", FINISH_LENGTH },
        { "model_length", FINISH_LENGTH },
        { "content_filter", FINISH_FILTERED },
        { "abort", FINISH_ABORTED },
        { "error", FINISH_ABORTED },
    };
    for (size_t i = 0; i < COUNT(known); i++)
        if (strcmp(known[i].reason, reason) == 0)
            return known[i].finish;
    return FINISH_CLEAN;
}

static void take_complaint(struct stream *stream, struct slice words)
{
    stream->fault = FAULT_SERVER;
    utf8_repair(&stream->complaint, words);
}

static bool reports_error(const json_t *chunk)
{
    const json_t *error = json_object_get(chunk, "error");
    if (json_is_object(error) || json_string_length(error) > 0)
        return true;
    return strcmp(json_text_at(chunk, "object"), "error") == 0;
}

static void take_usage(struct stream *stream, const json_t *usage)
{
    const json_t *read = json_object_get(usage, "prompt_tokens");
    if (json_is_integer(read))
        stream->prompt_tokens = json_integer_value(read);
    /* A hosted model may hide its thought, so that only this count tells of it. */
    const json_t *details = json_object_get(usage, "completion_tokens_details");
    bool has_thought = json_integer_value(json_object_get(details, "reasoning_tokens")) > 0;
    if (has_thought && stream->signs_of_life == 0) {
        stream->thinking = true;
        stream->signs_of_life++;
    }
}

static void take_chunk(struct stream *stream, const json_t *chunk, struct slice source)
{
    const json_t *choice = json_array_get(json_object_get(chunk, "choices"), 0);
    const json_t *delta = json_object_get(choice, "delta");
    if (!json_is_object(delta))
        delta = json_object_get(choice, "message"); /* the server did not stream */
    take_delta(stream, delta);

    enum stream_finish finish = finish_named(json_text_at(choice, "finish_reason"));
    if (finish > stream->finish) /* a later "stop" does not undo a "length" */
        stream->finish = finish;
    take_usage(stream, json_object_get(chunk, "usage"));
    if (reports_error(chunk))
        take_complaint(stream, source);
}

/* At the very end, an event that does not parse was cut short rather than garbled. */
static void take_event(struct stream *stream, bool complete)
{
    struct slice data = slice_trim(buf_slice(&stream->data));
    if (slice_equal(data, slice_of("[DONE]"))) {
        stream->done = true;
    } else if (slice_starts(data, "{")) {
        json_t *chunk = json_from_server(data);
        if (chunk != NULL)
            take_chunk(stream, chunk, data);
        else if (complete)
            stream->fault = FAULT_GARBLED;
        json_decref(chunk);
    }
    buf_truncate(&stream->data, 0);
}

static void take_line(struct stream *stream)
{
    struct slice line = slice_trim(buf_slice(&stream->line));
    if (stream->form == FORM_UNKNOWN && line.len > 0)
        stream->form = line.ptr[0] == '{' ? FORM_ONE_VALUE : FORM_EVENTS;
    if (stream->form == FORM_ONE_VALUE) { /* the server did not stream */
        buf_append(&stream->data, line);
    } else if (line.len == 0) {
        take_event(stream, true);
    } else if (slice_starts(line, "data:")) {
        buf_append(&stream->data, slice_skip(line, strlen("data:")));
        buf_putc(&stream->data, '\n');
    } else if (slice_starts(line, "error:")) {
        take_complaint(stream, slice_skip(line, strlen("error:")));
    }
    buf_truncate(&stream->line, 0);
}

void stream_feed(struct stream *stream, struct slice untrusted_bytes)
{
    struct slice rest = untrusted_bytes;
    while (rest.len > 0) {
        if (stream->fault != FAULT_NONE || stream->done)
            return;
        const char *newline = memchr(rest.ptr, '\n', rest.len);
        size_t len = rest.len;
        if (newline != NULL)
            len = (size_t)(newline - rest.ptr);
        if (stream->data.len + stream->line.len + len > STREAM_EVENT_MAX) {
            stream->fault = FAULT_TOO_LONG;
            return;
        }
        buf_append(&stream->line, (struct slice){ rest.ptr, len });
        if (newline != NULL)
            take_line(stream);
        rest = slice_skip(rest, len + 1);
    }
}

void stream_end(struct stream *stream)
{
    if (stream->fault == FAULT_NONE && stream->line.len > 0)
        take_line(stream);
    if (stream->fault == FAULT_NONE)
        take_event(stream, false);
    if (stream->think == THINK_MAY_OPEN)
        keep(stream, &stream->text, buf_slice(&stream->held));
    buf_truncate(&stream->held, 0);
}

void stream_free(struct stream *stream)
{
    for (size_t i = 0; i < stream->call_count; i++) {
        buf_free(&stream->calls[i].id);
        buf_free(&stream->calls[i].name);
        buf_free(&stream->calls[i].arguments);
        buf_free(&stream->calls[i].signature);
    }
    struct buf *buffers[] = { &stream->text, &stream->complaint, &stream->line,
                              &stream->data, &stream->held,      &stream->reasoning };
    for (size_t i = 0; i < COUNT(buffers); i++)
        buf_free(buffers[i]);
    json_decref(stream->reasoning_details);
}
