/* Finds the entries in a stream of JSON: the items of a list at the top, or of one under
 * "conversations", or else each value at the top. Entries that are single messages are gathered. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "agents/inside/importer/importer.h"

#define TOKEN_MAX (64 * MIB)

struct stream {
    yajl_handle parser;
    struct tree entry;
    json_t *loose; /* single messages so far */
    size_t loose_cost;
    bool in_list, in_wrapper;
    bool by_line;  /* the first value took one line, so each must */
    bool skipping; /* to the next line that starts a value */
    bool midline;
    uint64_t line, values, first_line; /* first_line is where the first value began */
    size_t unfinished;                 /* bytes given to the parser since its last event */
    struct tally *tally;
};

static void take(struct stream *s, json_t *value, size_t cost)
{
    if (cost <= TREE_MAX) {
        conversation_take(value, s->tally);
    } else {
        s->tally->recognized++;
        s->tally->omitted[REASON(OVERSIZE_CONVERSATIONS)]++;
    }
}

static void take_loose(struct stream *s)
{
    if (s->loose_cost > 0)
        take(s, s->loose, s->loose_cost);
    json_array_clear(s->loose);
    s->loose_cost = 0;
}

static bool at_top(const struct stream *s)
{
    return s->entry.depth == 0 && !s->in_list && !s->in_wrapper;
}

static int after_event(struct stream *s)
{
    s->unfinished = 0;
    if (s->first_line == 0)
        s->first_line = s->line;
    if (s->entry.depth == 0 && s->entry.root != NULL) {
        if (message_recognize(s->entry.root)) {
            s->loose_cost += s->entry.cost;
            if (s->loose_cost <= TREE_MAX)
                json_array_append(s->loose, s->entry.root);
        } else if (s->in_list || !s->in_wrapper) {
            take(s, s->entry.root, s->entry.cost);
        }
        tree_clear(&s->entry);
    }
    if (at_top(s)) {
        if (s->values == 0)
            s->by_line = s->line == s->first_line;
        s->values++;
    }
    return s->entry.depth < TREE_DEPTH_MAX;
}

static int add(struct stream *s, json_t *value)
{
    tree_add(&s->entry, value);
    return after_event(s);
}

static int on_null(void *s)
{
    return add(s, json_null());
}

static int on_boolean(void *s, int value)
{
    return add(s, json_boolean(value));
}

/* Kept as written: it may be an id too long for a double, and json_time() reads text too. */
static int on_number(void *s, const char *digits, size_t len)
{
    return add(s, json_stringn_nocheck(digits, len < 64 ? len : 64));
}

static int on_string(void *context, const unsigned char *text, size_t len)
{
    struct stream *s = context;
    tree_add_text(&s->entry, (struct slice){ (const char *)text, len });
    return after_event(s);
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
    struct stream *s = context;
    tree_key(&s->entry, (struct slice){ (const char *)text, len });
    return after_event(s);
}

static int on_object(void *s)
{
    return add(s, json_object());
}

static int on_array(void *context)
{
    struct stream *s = context;
    bool wrapped = !s->in_list && !s->in_wrapper && s->entry.depth == 1 &&
                   strcmp(buf_text(&s->entry.key), "conversations") == 0;
    if (!wrapped && !at_top(s))
        return add(s, json_array());
    tree_clear(&s->entry);
    s->in_list = true;
    s->in_wrapper = wrapped;
    return after_event(s);
}

static int on_end(void *context)
{
    struct stream *s = context;
    if (s->entry.depth > 0) {
        tree_close(&s->entry);
    } else if (s->in_list) {
        s->in_list = false;
        take_loose(s);
    } else {
        s->in_wrapper = false;
    }
    return after_event(s);
}

static void restart(struct stream *s)
{
    static const yajl_callbacks events = { on_null,   on_boolean, NULL,      NULL,
                                           on_number, on_string,  on_object, on_key,
                                           on_end,    on_array,   on_end };
    if (s->parser != NULL)
        yajl_free(s->parser);
    s->parser = yajl_alloc(&events, NULL, s);
    if (s->parser == NULL)
        out_of_memory();
    yajl_config(s->parser, yajl_allow_multiple_values, 1);
    yajl_config(s->parser, yajl_dont_validate_strings, 1);
    tree_clear(&s->entry);
    s->in_list = s->in_wrapper = false;
    s->unfinished = 0;
}

/* JSON Lines can go on at the next line. Past damage in a list, nothing can be placed. */
static bool damaged(struct stream *s)
{
    bool one_line = s->first_line == 0 || s->first_line == s->line;
    if (!s->by_line && (s->in_list || s->in_wrapper || !one_line))
        return tally_problem(s->tally, PROBLEM(DAMAGED), "the JSON breaks off in line %" PRIu64,
                             s->line);
    s->tally->omitted[REASON(DAMAGED_LINES)]++;
    if (s->in_list) {
        json_array_clear(s->loose);
        s->loose_cost = 0;
    }
    if (s->values == 0)
        s->first_line = 0;
    s->skipping = true;
    restart(s);
    return true;
}

/* `part` is a line, or a piece of one. */
static bool feed(struct stream *s, struct slice part)
{
    if (!s->midline && (part.ptr[0] == '{' || part.ptr[0] == '['))
        s->skipping = false;
    s->midline = !slice_ends(part, "\n");
    if (!s->skipping) {
        s->unfinished += part.len;
        bool ok = yajl_parse(s->parser, (const uint8_t *)part.ptr, part.len) == yajl_status_ok;
        if (s->unfinished > TOKEN_MAX)
            return tally_problem(s->tally, PROBLEM(TOO_LARGE),
                                 "the limit is 64 MiB for one string");
        if ((!ok || (s->by_line && !s->midline && !at_top(s))) && !damaged(s))
            return false;
    }
    s->line += !s->midline;
    return true;
}

static bool feed_lines(struct stream *s, struct slice rest)
{
    while (rest.len > 0) {
        const char *end = memchr(rest.ptr, '\n', rest.len);
        struct slice part = { rest.ptr, end ? (size_t)(end + 1 - rest.ptr) : rest.len };
        if (!feed(s, part))
            return false;
        rest = slice_skip(rest, part.len);
    }
    return true;
}

void stream_read(struct source *source, struct tally *tally)
{
    struct stream s = { .loose = json_array(), .line = 1, .tally = tally };
    struct buf text = { 0 };
    restart(&s);
    bool ok = true;
    for (bool more = true; ok && more; buf_truncate(&text, 0)) {
        /* yajl reads an unfinished string again with each piece, so the pieces grow with it. */
        do
            more = source_read(source, &text, tally);
        while (more && text.len < s.unfinished / 2);
        ok = feed_lines(&s, buf_slice(&text));
    }
    if (ok && !at_top(&s))
        ok = s.by_line ? damaged(&s)
                       : tally_problem(tally, PROBLEM(DAMAGED), "the JSON ends too soon");
    if (ok)
        take_loose(&s);
    yajl_free(s.parser);
    tree_clear(&s.entry);
    json_decref(s.loose);
    buf_free(&text);
}
