#include "router/watch_list.h"

#include <string.h>
#include <time.h>

#include "router/watches.h"

/* clang-format off */

#define WAS_TOLD(record) record " IN (SELECT record FROM watch_news_told)"
#define HAS_AN_ANSWER                                                                              \
    "EXISTS (SELECT 1 FROM messages WHERE messages.conversation = watch_runs.conversation"         \
    "        AND side = 'web' AND role = 'assistant' AND NOT partial)"
#define SELECT_RUNS                                                                                \
    "SELECT seq, conversation, time, " WAS_TOLD("seq") ", code, message, detail"                   \
    " FROM watch_runs LEFT JOIN watch_failures USING (conversation) WHERE watch = ?1"
#define NEWEST " ORDER BY seq DESC LIMIT 1"

/* clang-format on */

/* NULL if the query gives no row. */
static Pb__WatchRun *run_read(struct router *router, sqlite3_stmt *row, struct arena *arena)
{
    if (!store_next(router->store, row))
        return NULL;
    Pb__WatchRun *run = codec_new(&pb__watch_run__descriptor, arena);
    run->record = column_number(row, 0);
    run->conversation = column_text(row, 1, arena);
    run->time = sqlite3_column_int64(row, 2);
    run->told = sqlite3_column_int(row, 3);
    if (strcmp(run->conversation, router->watch_clock.conversation) == 0)
        run->busy = true;
    if (column_slice(row, 4).len > 0) {
        run->failure = codec_new(&pb__failure__descriptor, arena);
        run->failure->code = column_text(row, 4, arena);
        run->failure->message = column_text(row, 5, arena);
        run->failure->detail = column_text(row, 6, arena);
    }
    return run;
}

static void add_runs(struct router *router, Pb__StoredWatch *watch, struct arena *arena)
{
    struct store *store = router->store;
    struct value id = TEXT(watch->id);
    sqlite3_stmt *count = store_query(store, "SELECT count(*) FROM watch_runs WHERE watch = ?", id);
    watch->runs = (uint32_t)store_number(store, count);
    watch->latest = run_read(router, store_query(store, SELECT_RUNS NEWEST, id), arena);
    watch->answered =
        run_read(router, store_query(store, SELECT_RUNS " AND " HAS_AN_ANSWER NEWEST, id), arena);
    uint64_t answered = 0;
    if (watch->answered != NULL)
        answered = watch->answered->record;
    sqlite3_stmt *compared = store_query(
        store, SELECT_RUNS " AND seq < ?2 AND " WAS_TOLD("seq") " AND " HAS_AN_ANSWER NEWEST, id,
        INT(answered));
    watch->compared = run_read(router, compared, arena);

    /* A watch that stays broken is news only once. */
    if (watch->latest != NULL && watch->latest->failure != NULL) {
        sqlite3_stmt *told = store_query(
            store, "SELECT 1 FROM watch_runs WHERE watch = ? AND seq > ? AND " WAS_TOLD("seq"), id,
            INT(answered));
        watch->latest->told = store_next(store, told);
    }
}

/* `via` is that of the record that ended it, or empty. */
static Pb__StoredWatch__State state_of(const char *via, const Pb__Schedule *schedule, int64_t now)
{
    if (strcmp(via, "person") == 0)
        return PB__STORED_WATCH__STATE__REMOVED;
    if (strcmp(via, "restore") == 0)
        return PB__STORED_WATCH__STATE__WITHDRAWN;
    if (via[0] != '\0')
        return PB__STORED_WATCH__STATE__INVALID;
    if (now >= schedule->until)
        return PB__STORED_WATCH__STATE__EXPIRED;
    return PB__STORED_WATCH__STATE__ACTIVE;
}

static Pb__StoredWatch *watch_read(struct router *router, sqlite3_stmt *row, struct arena *arena)
{
    int64_t now = time(NULL);
    Pb__Schedule schedule = watch_schedule_in(row, 0);
    Pb__StoredWatch *watch = codec_new(&pb__stored_watch__descriptor, arena);
    watch->schedule = arena_copy(arena, &schedule, sizeof schedule);
    watch->id = column_text(row, 4, arena);
    watch->text = column_text(row, 5, arena);
    watch->source = column_text(row, 6, arena);
    watch->bits = (uint32_t)column_number(row, 7);
    watch->state = state_of(column_text(row, 8, arena), &schedule, now);
    watch->record = column_number(row, 9);
    watch->end_told = sqlite3_column_int(row, 10);
    if (watch->state == PB__STORED_WATCH__STATE__ACTIVE)
        watch->next = watch_next_time(&schedule, sqlite3_column_int64(row, 3), now);
    bool is_due = watch->next != 0 && watch->next <= now;
    if (is_due && router->watch_clock.is_held_up) {
        Pb__Failure why = failure_from(&router->watch_clock.why_held_up);
        watch->held_up = codec_copy(&why, arena);
    }
    add_runs(router, watch, arena);
    return watch;
}

/* All of them for an `id` of "". Those that go on come first, so that a full page has them all. */
static Pb__StoredWatches find_watches(struct router *router, const char *id, struct arena *arena)
{
    sqlite3_stmt *rows = store_query(
        router->store,
        "SELECT period, start, until, last_run, id, text, source,"
        "  bits, (SELECT via FROM watch_ends WHERE watch = id),"
        "  coalesce(ended, seq), " WAS_TOLD(
            "coalesce(ended, seq)") " FROM watches"
                                    " WHERE ?1 IN ('', id) ORDER BY ended IS NULL AND until > "
                                    "unixepoch() DESC, seq DESC",
        TEXT(id));
    Pb__StoredWatches found = PB__STORED_WATCHES__INIT;
    while (arena->used < PAGE_BYTES && store_next(router->store, rows))
        ARENA_PUSH(arena, found.items, found.n_items, watch_read(router, rows, arena));
    return found;
}

bool watch_list(struct call *call, struct error *err)
{
    Pb__StoredWatches all = find_watches(call->router, "", &call->arena);
    return reply_commit(call, REPLY(WATCHES, watches, &all), err);
}

bool watch_reply_with(struct call *call, const char *id, struct error *err)
{
    Pb__StoredWatches found = find_watches(call->router, id, &call->arena);
    if (id[0] == '\0' || found.n_items == 0)
        return fail_with(err, ERR_NOT_FOUND,
                         "There is no such watch. See them with: airlock watch list", "%s", id);
    return reply_commit(call, REPLY(WATCHES, watches, &found), err);
}

bool watch_news_told(struct call *call, struct error *err)
{
    const Pb__WatchNews *news = call->request->watch_news_told;
    for (size_t i = 0; i < news->n_records; i++)
        store_run(call->router->store,
                  "INSERT OR IGNORE INTO watch_news_told SELECT seq FROM audit WHERE seq = ?",
                  INT(news->records[i]));
    return reply_commit(call, REPLY_DONE, err);
}
