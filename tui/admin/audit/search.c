#include "tui/admin/audit/search.h"

#include <string.h>

#include "schemas/record_kinds.h"
#include "tui/admin/audit/restores.h"
#include "tui/kit/phrases.h"

enum group { AIRLOCK, TYPED, REQUESTS, LINKS, GROUPS };

static const struct way_out {
    enum record_kind_id kind;
    enum group group;
    const char *story;
} ways_out[] = {
    { RECORD_APPROVE, AIRLOCK, "You sent it through the airlock" },
    { RECORD_WEB_MESSAGE, TYPED, "You typed it in a web chat" },
    { RECORD_SEARCH, REQUESTS, "The web assistant searched for it" },
    { RECORD_FETCH, REQUESTS, "The web assistant put it in an address" },
    { RECORD_LINK, LINKS, "You released it in a link" },
    { RECORD_RECOVERED, REQUESTS, "A record that a restore recovered shows that it left" },
    { RECORD_FETCH_REFUSED, REQUESTS, "The web assistant put it in an address that was blocked" },
};

struct searching {
    struct search *out;
    struct arena *arena;
    uint64_t looked[GROUPS];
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

static bool look(void *context, const Pb__AuditRecord *record)
{
    struct searching *state = context;
    const struct way_out *way = way_out_of(record);
    if (way == NULL)
        return true;
    state->looked[way->group]++;
    struct search_hit hit = { record->seq, search_record(state->out->term, record) };
    if (hit.how == MATCH_NONE)
        return true;
    ARENA_PUSH(state->arena, state->out->hits, state->out->hit_count,
               arena_copy(state->arena, &hit, sizeof hit));
    if (state->first == NULL) {
        const char *when = phrase_time(record->time, state->arena);
        state->first = arena_printf(state->arena, "%s on %s", way->story, when + (*when == ' '));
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
    buf_printf(&words, "%s and %s", counted(looked[TYPED], "typed web message", arena),
               counted(looked[REQUESTS], "web request", arena));
    return arena_take(arena, &words);
}

bool search_log(sqlite3 *log, struct log_filter filter, const char *typed, struct search *out,
                struct arena *arena, struct error *err)
{
    *out = (struct search){ .term = match_term(typed, arena) };
    struct searching state = { .out = out, .arena = arena };
    if (out->term[0] == '\0')
        return fail(err, ERR_USAGE, "There is nothing to look for. Give some letters or digits.");
    if (!log_each(log, filter, look, &state, err))
        return false;
    const char *where = log_filtered(&filter) ? "the records that the filter lets through"
                                              : "anything that went to the web";
    if (out->hit_count == 0)
        out->answer = arena_printf(arena, "NOT FOUND in %s.", where);
    else if (out->hit_count == 1)
        out->answer = arena_printf(arena, "FOUND ONCE. %s.", state.first);
    else
        out->answer =
            arena_printf(arena, "FOUND %zu TIMES. First: %s.", out->hit_count, state.first);
    out->scope = arena_printf(
        arena,
        "Looked in %s, ignoring spaces, punctuation, capitals, and percent or base64 "
        "encoding. A reworded or disguised copy would not be found. This search is not saved.",
        places_looked(state.looked, arena));
    out->scope = arena_printf(arena, "%s%s", out->scope, restore_gaps(log, arena));
    return true;
}
