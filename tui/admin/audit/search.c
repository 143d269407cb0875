#include "tui/admin/audit/search.h"

#include <string.h>

#include "base/utf8.h"
#include "tui/admin/audit/description.h"
#include "tui/admin/audit/entry.h"
#include "tui/admin/audit/restores.h"
#include "tui/kit/escape.h"

enum { TERM_BYTES_SHOWN = 60 };
enum group { AIRLOCK, TYPED, REQUESTS, LINKS, SYNCED, GROUPS };

static const struct way_out {
    enum record_kind_id kind;
    enum group group;
    const char *story;
} ways_out[] = {
    { RECORD_APPROVE, AIRLOCK, "You sent it through the airlock" },
    { RECORD_WATCH, AIRLOCK, "You signed it as a watch" },
    { RECORD_WATCH_RUN, AIRLOCK, "A watch that you signed sent it" },
    { RECORD_WEB_MESSAGE, TYPED, "You typed it in a web chat" },
    { RECORD_SEARCH, REQUESTS, "The web assistant searched for it" },
    { RECORD_FETCH, REQUESTS, "The web assistant put it in an address" },
    { RECORD_LINK, LINKS, "You released it in a link" },
    { RECORD_RECOVERED, REQUESTS, "A record that a restore recovered shows that it left" },
    { RECORD_SYNCED, SYNCED, "You saved it in a folder that is synced to a cloud" },
    { RECORD_FETCH_REFUSED, REQUESTS, "The web assistant put it in an address that was blocked" },
};

struct searching {
    sqlite3 *log;
    struct search *out;
    struct arena *arena;
    uint64_t looked[GROUPS];
    uint64_t unread_files; /* went to a cloud, but the log does not have their text */
    const char *first;
};

const char *search_mark(enum match how)
{
    static const char *const marks[] = { "", "MATCH", "MATCH, percent-encoded", "MATCH in base64" };
    return marks[how];
}

enum match search_record(const char *term, const Pb__AuditRecord *record)
{
    static const char *const fields[] = { "text", "query", "url" };
    json_t *facts = json_loads(record->facts, 0, NULL);
    enum match how = MATCH_NONE;
    for (size_t i = 0; how == MATCH_NONE && i < COUNT(fields); i++)
        how = match_find(term, slice_of(field_text(facts, fields[i])));
    json_decref(facts);
    return how;
}

/* NULL if nothing goes out in a record of that kind. */
static const struct way_out *way_out_of(const Pb__AuditRecord *record)
{
    for (size_t i = 0; i < COUNT(ways_out); i++)
        if (kind_is(record->kind, ways_out[i].kind))
            return &ways_out[i];
    return NULL;
}

/* An answer has no record of its own, so it is found under the message that it answered. */
static enum match search_answer(const struct searching *state, const Pb__AuditRecord *record)
{
    struct arena arena = { 0 };
    const char *answer = entry_web_answer(state->log, record, &arena);
    enum match how = match_find(state->out->term, slice_of(answer));
    arena_free(&arena);
    return how;
}

static bool is_of_a_synced_file(const Pb__AuditRecord *record)
{
    if (!kind_is(record->kind, RECORD_RECOVERED))
        return kind_is(record->kind, RECORD_SYNCED);
    json_t *facts = json_loads(record->facts, 0, NULL);
    bool was_synced = kind_is(field_text(facts, "was"), RECORD_SYNCED);
    json_decref(facts);
    return was_synced;
}

/* A backup or an export of the log has no text here, and a forgotten chat's is erased. */
static enum match search_synced(struct searching *state, const Pb__AuditRecord *record)
{
    json_t *content = json_loads(record->content, 0, NULL);
    struct slice text = slice_of(field_text(content, "text"));
    if (text.len == 0)
        state->unread_files++;
    else
        state->looked[SYNCED]++;
    enum match how = match_find(state->out->term, text);
    json_decref(content);
    return how;
}

static bool look(void *context, const Pb__AuditRecord *record)
{
    struct searching *state = context;
    const struct way_out *way = way_out_of(record);
    if (way == NULL)
        return true;
    const char *story = way->story;
    struct search_hit hit = { .seq = record->seq };
    if (is_of_a_synced_file(record)) {
        hit.how = search_synced(state, record);
    } else {
        state->looked[way->group]++;
        hit.how = search_record(state->out->term, record);
    }
    /* Once the web side is known to have it, it is no news that an answer repeats it. */
    bool has_answer = way->group == AIRLOCK || way->group == TYPED;
    if (hit.how == MATCH_NONE && has_answer && state->first == NULL) {
        hit.how = search_answer(state, record);
        hit.in_answer = true;
        story = "The web assistant wrote it in an answer";
    }
    if (hit.how == MATCH_NONE)
        return true;
    ARENA_PUSH(state->arena, state->out->hits, state->out->hit_count,
               arena_copy(state->arena, &hit, sizeof hit));
    if (state->first == NULL) {
        const char *when = phrase_time(record->time, state->arena);
        state->first = arena_printf(state->arena, "%s on %s", story, when + (*when == ' '));
    }
    return true;
}

/* "9 airlock messages, 61 typed web messages and 412 web requests" */
static const char *places_looked(const uint64_t looked[static GROUPS], struct arena *arena)
{
    struct buf words = { 0 };
    buf_printf(&words, "%s, ", counted(looked[AIRLOCK], "airlock message", arena));
    if (looked[LINKS] > 0)
        buf_printf(&words, "%s, ", counted(looked[LINKS], "released link", arena));
    if (looked[SYNCED] > 0)
        buf_printf(&words, "%s, ", counted(looked[SYNCED], "synced file", arena));
    buf_printf(&words, "%s and %s", counted(looked[TYPED], "typed web message", arena),
               counted(looked[REQUESTS], "web request", arena));
    return arena_take(arena, &words);
}

static const char *term_as_shown(const char *typed, struct arena *arena)
{
    struct slice all = slice_trim(slice_of(typed));
    struct slice start = utf8_prefix(all, TERM_BYTES_SHOWN);
    return arena_printf(arena, "\"%s%s\"", escape_line(arena_text(arena, start), arena),
                        start.len < all.len ? "..." : "");
}

static const char *answer_of(const struct searching *state, const struct log_filter *filter,
                             bool is_description, bool has_gap)
{
    const struct search *search = state->out;
    struct arena *arena = state->arena;
    if (search->hit_count == 1)
        return arena_printf(arena, "FOUND ONCE. %s.", state->first);
    if (search->hit_count > 1)
        return arena_printf(arena, "FOUND %zu TIMES. First: %s.", search->hit_count, state->first);
    if (is_description)
        return "CANNOT TELL. Those words did not go to the web, but what they stand for may have.";
    if (log_filtered(filter))
        return "NOT FOUND in the records that the filter lets through.";
    if (has_gap)
        return "NOT FOUND in this record, but a part of it may be missing.";
    return "NOT FOUND in anything that went to the web.";
}

bool search_log(sqlite3 *log, struct log_filter filter, const char *typed, struct search *out,
                struct arena *arena, struct error *err)
{
    *out = (struct search){ .term = match_term(typed, arena) };
    struct searching state = { .log = log, .out = out, .arena = arena };
    if (out->term[0] == '\0')
        return fail(err, ERR_USAGE, "There is nothing to look for. Give some letters or digits.");
    if (!log_each(log, filter, look, &state, err))
        return false;
    bool is_description = reads_as_description(typed, arena);
    const char *missing = restore_gaps(log, arena);
    out->is_unsure = is_description || state.unread_files > 0 || missing[0] != '\0';
    out->answer = answer_of(&state, &filter, is_description, missing[0] != '\0');
    if (is_description)
        out->answer = arena_printf(
            arena, "%s Search for the text itself, such as the number's own digits.", out->answer);
    if (state.unread_files > 0)
        out->answer = arena_printf(arena,
                                   "%s It may be in %s that went to a cloud, and cannot be "
                                   "searched here.",
                                   out->answer, counted(state.unread_files, "file", arena));
    out->scope = arena_printf(
        arena,
        "Looked for the text %s in %s, and in the web's answers that are kept, ignoring spaces, "
        "punctuation, capitals, and percent or base64 encoding. A reworded or disguised copy "
        "would not be found. This search is not saved.",
        term_as_shown(typed, arena), places_looked(state.looked, arena));
    out->scope = arena_printf(arena, "%s%s", out->scope, missing);
    return true;
}
