/* Forgetting takes three steps, and the person hears "done" only after the last:
 *
 *   1. One transaction deletes the rows, records that, and lists their ids as `unwiped`.
 *   2. The database is rewritten, so that the deleted bytes are in no free page.
 *   3. The supervisor erases the working files, which the router is not allowed to touch.
 *
 * The ids stay listed until steps 2 and 3 have both succeeded. */
#include "router/forgetting.h"

#include "router/audit.h"
#include "router/jobs.h"
#include "router/supervisor_channel.h"

/* Steps 2 and 3 for one request. Wipes wait in a line, and the supervisor works on the first. */
struct wipe {
    struct wipe *next;
    struct arena arena;
    struct string_list ids;
    bool scrubbed;   /* step 2 succeeded */
    bool has_waiter; /* false for one that was resumed */
    struct route waiter;
    Pb__Kept *kept; /* NULL unless the waiter asked for it */
};

/* clang-format off */

/* The conversation ?1, and those that were moved into it and have had no word since. */
#define STEP_TALKS                                                                                 \
    "talks (id) AS ("                                                                              \
    "  SELECT id FROM conversations AS talk"                                                       \
    "  WHERE id = ?1"                                                                              \
    "     OR (moved_into = ?1"                                                                     \
    "         AND (SELECT moved_at FROM messages WHERE conversation = talk.id ORDER BY id DESC)))"

/* The drafts that the log holds by themselves, and not under a conversation. The others have a
 * source, and the database deletes them with it. */
#define STEP_LONE_DRAFTS                                                                           \
    "lone_drafts (id, owner) AS MATERIALIZED ("                                                    \
    "  SELECT json_extract(facts, '$.draft'), json_extract(facts, '$.owner')"                      \
    "  FROM audit WHERE kind = 'draft' AND +conversation = '')"

/* Of those: ?1, and each that started one of the conversations or belongs to one. */
#define STEP_NAMED_DRAFTS                                                                          \
    "named_drafts (id) AS ("                                                                       \
    "  SELECT id FROM lone_drafts JOIN drafts USING (id)"                                          \
    "  WHERE id = ?1 OR owner IN talks"                                                            \
    "     OR (source IS NULL AND (conversation = ?1 OR conversation IN talks)))"

/* Every edit of a draft: the draft that it made, and the one that it replaced. */
#define STEP_EDITS                                                                                 \
    "edits (newer, older) AS MATERIALIZED ("                                                       \
    "  SELECT json_extract(facts, '$.draft'), json_extract(facts, '$.replaces') AS older"          \
    "  FROM audit WHERE kind = 'draft' AND older != '')"

/* Those drafts, and all that edits lead to from them, forwards or back. */
#define STEP_VERSIONS                                                                              \
    "versions (id) AS ("                                                                           \
    "  SELECT id FROM named_drafts"                                                                 \
    "  UNION"                                                                                      \
    "  SELECT iif(id = newer, older, newer) FROM versions JOIN edits ON id IN (newer, older))"

/* A restore may have set the conversation ?1 aside, and kept in the log what it saved to a cloud. */
#define SELECT_SET_ASIDE                                                                           \
    "SELECT conversation FROM audit JOIN audit_content USING (seq)"                                \
    " WHERE conversation = ?1 AND conversation != ''"

#define SELECT_TO_FORGET                                                                           \
    "WITH RECURSIVE " STEP_TALKS ", " STEP_LONE_DRAFTS ", " STEP_NAMED_DRAFTS ", "                 \
    STEP_EDITS ", " STEP_VERSIONS                                                                  \
    " SELECT id FROM versions WHERE id IN (SELECT id FROM lone_drafts)"                            \
    " UNION SELECT id FROM talks UNION " SELECT_SET_ASIDE

/* Once the rows are deleted: ?1, and the conversations that were moved into it and are gone too.
 * It asks the log, so it gives the same when ?1 is forgotten a second time. */
#define WITH_GONE                                                                                  \
    "WITH gone (id) AS ("                                                                          \
    "  SELECT ?1"                                                                                  \
    "  UNION"                                                                                      \
    "  SELECT conversation FROM audit"                                                             \
    "  WHERE kind = 'move' AND json_extract(facts, '$.into') = ?1"                                 \
    "    AND conversation NOT IN (SELECT id FROM conversations)) "

/* clang-format on */

/* Appends the first column of each row. */
static void collect(struct store *store, sqlite3_stmt *rows, struct string_list *ids,
                    struct arena *arena)
{
    while (store_next(store, rows)) {
        const char *id = column_text(rows, 0, arena);
        ARENA_PUSH(arena, ids->items, ids->count, id);
    }
}

/* A lone draft is forgotten under its own id. */
static void delete_rows(struct router *router, const char *id)
{
    /* A note that the person kept stays, and only loses its source. */
    store_run(router->store, "DELETE FROM notes WHERE waiting AND source = ?", TEXT(id));
    store_run(router->store, "DELETE FROM conversations WHERE id = ?", TEXT(id));
    store_run(router->store, "DELETE FROM drafts WHERE id = ?", TEXT(id));
    store_run(router->store,
              "DELETE FROM audit_content WHERE seq IN ("
              "  SELECT seq FROM audit"
              "  WHERE conversation = ?1"
              "     OR (kind = 'draft' AND json_extract(facts, '$.draft') = ?1))",
              TEXT(id));
    audit_append(router, RECORD_FORGET, id, json_object(), NULL);
}

/* Here and below, the + keeps SQLite on the index by conversation, which is the narrower. */
static bool is_forgotten(struct store *store, const char *id)
{
    sqlite3_stmt *row = store_query(
        store, "SELECT 1 FROM audit WHERE conversation = ? AND +kind = 'forget'", TEXT(id));
    return store_next(store, row);
}

static Pb__Kept *find_kept(struct store *store, const char *id, struct arena *arena)
{
    Pb__Kept *kept = codec_new(&pb__kept__descriptor, arena);
    sqlite3_stmt *counts =
        store_query(store,
                    WITH_GONE "SELECT sum(kind IN ('web_message', 'approve', 'watch_run')),"
                              "       sum(kind IN ('search', 'fetch')) "
                              "FROM audit WHERE conversation IN gone",
                    TEXT(id));
    if (store_next(store, counts)) {
        kept->messages = column_number(counts, 0);
        kept->web_requests = column_number(counts, 1);
    }
    sqlite3_stmt *copy = store_query(store,
                                     "SELECT id FROM audit "
                                     "JOIN conversations ON id = json_extract(facts, '$.into') "
                                     "WHERE conversation = ? AND +kind = 'move'",
                                     TEXT(id));
    if (store_next(store, copy))
        kept->copy_in = column_text(copy, 0, arena);
    return kept;
}

static bool list_unwiped(struct store *store, const struct wipe *wipe, struct error *err)
{
    for (size_t i = 0; i < wipe->ids.count; i++)
        store_run(store, "INSERT OR IGNORE INTO unwiped VALUES (?)", TEXT(wipe->ids.items[i]));
    return store_commit(store, err);
}

/* Step 1. What was forgotten before has no rows, but is wiped again in case that had failed. */
static bool forget_rows(struct call *call, struct wipe *wipe, struct error *err)
{
    struct router *router = call->router;
    struct store *store = router->store;
    const char *id = call->request->forget->id;

    sqlite3_stmt *doomed = store_query(store, SELECT_TO_FORGET, TEXT(id));
    collect(store, doomed, &wipe->ids, &wipe->arena);
    /* Stopping a job ends the open transaction, so all are stopped before anything is deleted. */
    for (size_t i = 0; i < wipe->ids.count; i++)
        job_stop_in(router, wipe->ids.items[i]);
    for (size_t i = 0; i < wipe->ids.count; i++)
        delete_rows(router, wipe->ids.items[i]);
    if (!is_forgotten(store, id))
        return fail(err, ERR_NOT_FOUND,
                    "There is no such conversation, nor a file's draft. Other drafts go with their "
                    "conversation. See them with: airlock list");

    sqlite3_stmt *gone = store_query(store, WITH_GONE "SELECT id FROM gone", TEXT(id));
    collect(store, gone, &wipe->ids, &wipe->arena);
    if (call->request->with_kept)
        wipe->kept = find_kept(store, id, &wipe->arena);
    return list_unwiped(store, wipe, err);
}

static void wipe_free(struct wipe *wipe)
{
    arena_free(&wipe->arena);
    free(wipe);
}

/* Steps 2 and 3. The files go even if there is no room to rewrite the database. */
static void wipe_start(struct router *router, struct wipe *wipe)
{
    struct error why;
    wipe->scrubbed = store_scrub(router->store, &why);
    if (!wipe->scrubbed)
        error_report(&why);
    supervisor_erase(wipe->ids);
}

static void wipe_enqueue(struct router *router, struct wipe *wipe)
{
    struct wipe **end = &router->wipes;
    while (*end != NULL)
        end = &(*end)->next;
    *end = wipe;
    if (router->wipes == wipe)
        wipe_start(router, wipe);
}

/* Takes the first wipe out of the line, and answers its waiter. `failure` is NULL for success. */
static void wipe_end(struct router *router, const struct error *failure)
{
    struct wipe *wipe = router->wipes;
    router->wipes = wipe->next;
    if (wipe->has_waiter && failure != NULL) {
        Pb__Failure told = failure_from(failure);
        reply_send(router, &wipe->waiter, REPLY(FAILURE, failure, &told));
    } else if (wipe->has_waiter) {
        Pb__Reply *done = REPLY_DONE;
        done->kept = wipe->kept;
        reply_send(router, &wipe->waiter, done);
    }
    wipe_free(wipe);
}

bool forgetting_begin(struct call *call, struct error *err)
{
    struct wipe *wipe = xcalloc(1, sizeof *wipe);
    wipe->has_waiter = true;
    wipe->waiter = call->route;
    if (!forget_rows(call, wipe, err)) {
        wipe_free(wipe);
        return false;
    }
    wipe_enqueue(call->router, wipe);
    return true;
}

bool forgetting_draft(struct router *router, const char *id, struct error *err)
{
    struct wipe *wipe = xcalloc(1, sizeof *wipe);
    sqlite3_stmt *versions = store_query(router->store, SELECT_TO_FORGET, TEXT(id));
    collect(router->store, versions, &wipe->ids, &wipe->arena);
    for (size_t i = 0; i < wipe->ids.count; i++)
        delete_rows(router, wipe->ids.items[i]);
    if (!list_unwiped(router->store, wipe, err)) {
        wipe_free(wipe);
        return false;
    }
    wipe_enqueue(router, wipe);
    return true;
}

bool forgetting_wipe(struct router *router, const char *id, const struct route *waiter,
                     struct error *err)
{
    store_run(router->store, "INSERT OR IGNORE INTO unwiped VALUES (?)", TEXT(id));
    if (!store_commit(router->store, err))
        return false;
    struct wipe *wipe = xcalloc(1, sizeof *wipe);
    ARENA_PUSH(&wipe->arena, wipe->ids.items, wipe->ids.count, arena_strdup(&wipe->arena, id));
    if (waiter != NULL) {
        wipe->has_waiter = true;
        wipe->waiter = *waiter;
    }
    wipe_enqueue(router, wipe);
    return true;
}

void forgetting_resume(struct router *router)
{
    struct wipe *wipe = xcalloc(1, sizeof *wipe);
    sqlite3_stmt *rows = store_query(router->store, "SELECT id FROM unwiped", NO_VALUES);
    collect(router->store, rows, &wipe->ids, &wipe->arena);
    struct error why;
    if (!store_commit(router->store, &why))
        error_report(&why);
    if (wipe->ids.count > 0)
        wipe_enqueue(router, wipe);
    else
        wipe_free(wipe);
}

static bool mark_wiped(struct store *store, const struct wipe *wipe, const Pb__Failure *failure,
                       struct error *err)
{
    if (failure != NULL) {
        failure_to_error(failure, err);
        return false;
    }
    if (!wipe->scrubbed)
        return fail(err, ERR_STORE,
                    "It is forgotten, but not yet wiped from the disk. Free some space, let any "
                    "backup or export finish, and forget it again.");
    for (size_t i = 0; i < wipe->ids.count; i++)
        store_run(store, "DELETE FROM unwiped WHERE id = ?", TEXT(wipe->ids.items[i]));
    return store_commit(store, err);
}

void forgetting_files_erased(struct router *router, const Pb__Failure *failure)
{
    if (router->wipes == NULL)
        return;
    struct error why;
    if (mark_wiped(router->store, router->wipes, failure, &why))
        wipe_end(router, NULL);
    else
        wipe_end(router, &why);
    if (router->wipes != NULL)
        wipe_start(router, router->wipes);
}

void forgetting_abandon(struct router *router)
{
    struct error why;
    error_set(&why, ERR_SERVICE,
              "It is forgotten, but Airlock was shut down before it was wiped from the disk. That "
              "is finished at the next start: airlock up",
              "");
    while (router->wipes != NULL)
        wipe_end(router, &why);
}
