#include "router/notes.h"

#include <string.h>

#include "router/draft_prices.h"
#include "router/drafts.h"
#include "router/forgetting.h"
#include "router/stages.h"

enum { NOTE_BYTES = 2000, NOTES_MAX = 1000, WAITING_MAX = 50 };

#define SELECT_NOTES                                                                               \
    "SELECT notes.id, text, outward != '', notes.origin, waiting, source, title, notes.created, "  \
    "known != '' FROM notes LEFT JOIN conversations ON conversations.id = source "

static Pb__StoredNotes *read_notes(struct store *store, sqlite3_stmt *rows, struct arena *arena)
{
    Pb__StoredNotes *notes = codec_new(&pb__stored_notes__descriptor, arena);
    while (store_next(store, rows)) {
        Pb__StoredNote *note = codec_new(&pb__stored_note__descriptor, arena);
        note->id = column_text(rows, 0, arena);
        note->text = column_text(rows, 1, arena);
        note->shareable = sqlite3_column_int(rows, 2);
        note->origin = (Pb__StoredNote__Origin)sqlite3_column_int(rows, 3);
        note->waiting = sqlite3_column_int(rows, 4);
        note->source = column_text(rows, 5, arena);
        note->source_title = column_text(rows, 6, arena);
        note->created = sqlite3_column_int64(rows, 7);
        note->known = sqlite3_column_int(rows, 8);
        ARENA_PUSH(arena, notes->items, notes->n_items, note);
    }
    return notes;
}

static Pb__StoredNotes *read_one(struct store *store, const char *id, struct arena *arena)
{
    sqlite3_stmt *row = store_query(store, SELECT_NOTES "WHERE notes.id = ?", TEXT(id));
    return read_notes(store, row, arena);
}

bool notes_list(struct call *call, struct error *err)
{
    struct store *store = call->router->store;
    sqlite3_stmt *rows = store_query(store, SELECT_NOTES "ORDER BY notes.rowid DESC", NO_VALUES);
    Pb__StoredNotes *notes = read_notes(store, rows, &call->arena);
    return reply_commit(call, REPLY(NOTES, notes, notes), err);
}

static bool no_such_note(const char *id, struct error *err)
{
    return fail_with(err, ERR_NOT_FOUND, "There is no such note. See them with: airlock notes list",
                     "%s", id);
}

static bool has_room(struct store *store, struct error *err)
{
    sqlite3_stmt *count =
        store_query(store, "SELECT count(*) FROM notes WHERE NOT waiting", NO_VALUES);
    if (store_number(store, count) >= NOTES_MAX)
        return fail(err, ERR_LIMIT,
                    "There are 1,000 notes already. Remove some, or put them in a file in a shared "
                    "folder.");
    return true;
}

/* Gives the id of the note that has this text, after making one if there was none. */
static const char *find_or_add(struct store *store, const char *text, Pb__StoredNote__Origin origin,
                               const char *source, struct arena *arena)
{
    sqlite3_stmt *same = store_query(store, "SELECT id FROM notes WHERE text = ?", TEXT(text));
    if (store_next(store, same))
        return column_text(same, 0, arena);
    char *id = arena_alloc(arena, ID_CHARS + 1);
    id_random(id);
    store_run(store,
              "INSERT INTO notes (id, created, origin, source, waiting, text) "
              "VALUES (?, unixepoch(), ?, nullif(?, ''), 1, ?)",
              TEXT(id), INT(origin), TEXT(source), TEXT(text));
    return id;
}

void notes_propose(struct store *store, const char *conversation, const Pb__Grounds *untrusted)
{
    struct arena arena = { 0 };
    for (size_t i = 0; i < untrusted->n_proposed_notes; i++) {
        sqlite3_stmt *waiting =
            store_query(store, "SELECT count(*) FROM notes WHERE waiting", NO_VALUES);
        if (store_number(store, waiting) >= WAITING_MAX)
            break;
        find_or_add(store, untrusted->proposed_notes[i], PB__STORED_NOTE__ORIGIN__PROPOSED,
                    conversation, &arena);
    }
    arena_free(&arena);
}

/* What the person typed is known at once. A note of the assistant's stays so even when the person
 * edits it, and what it has paid for holds only while its outward form is the same. */
static void keep(struct store *store, const char *id, const char *text, const char *outward)
{
    store_run(store,
              "UPDATE notes SET waiting = 0, text = ?2, outward = ?3, "
              "known = CASE WHEN origin = ?4 THEN ?3 WHEN outward = ?3 THEN known ELSE '' END "
              "WHERE id = ?1",
              TEXT(id), TEXT(text), TEXT(outward), INT(PB__STORED_NOTE__ORIGIN__TYPED));
}

static const char *trimmed_text(struct job *job)
{
    return arena_text(&job->arena, slice_trim(slice_of(job->request->put_note->text)));
}

static bool store_note(struct router *router, struct job *job, const char *outward,
                       struct error *err)
{
    struct store *store = router->store;
    const char *id = job->request->put_note->id;
    const char *text = trimmed_text(job);
    if (id[0] == '\0')
        id = find_or_add(store, text, PB__STORED_NOTE__ORIGIN__TYPED, "", &job->arena);
    const Pb__StoredNotes *before = read_one(store, id, &job->arena);
    if (before->n_items == 0)
        return no_such_note(id, err);
    if (before->items[0]->waiting && !has_room(store, err))
        return false;
    keep(store, id, text, outward);
    if (strcmp(before->items[0]->text, text) != 0 && !forgetting_wipe(router, id, NULL, err))
        return false;
    Pb__StoredNotes *after = read_one(store, id, &job->arena);
    return job_finish(router, job, REPLY(NOTES, notes, after), err);
}

static bool note_normalized(struct router *router, struct job *job, struct error *err)
{
    const char *outward = job->stage.worked->text;
    if (outward[0] == '\0')
        return fail(err, ERR_USAGE, "That note holds no words that could be shared.");
    return store_note(router, job, outward, err);
}

/* The worker sees this one note and nothing else, so no agent can change the person's words. */
static bool begin_put(struct router *router, struct job *job, struct error *err)
{
    const Pb__PutNote *put = job->request->put_note;
    if (!put->shareable)
        return store_note(router, job, "", err);
    const Pb__StoredNotes *before = read_one(router->store, put->id, &job->arena);
    Pb__Work *work = codec_new(&pb__work__descriptor, &job->arena);
    work->kind = PB__WORK__KIND__NORMALIZE;
    work->text = trimmed_text(job);
    work->typed = true;
    if (before->n_items > 0)
        work->typed = before->items[0]->origin != PB__STORED_NOTE__ORIGIN__PROPOSED;
    return stage_queue_worker(router, job, work, note_normalized, err);
}

bool note_put(struct call *call, struct error *err)
{
    struct slice text = slice_trim(slice_of(call->request->put_note->text));
    if (text.len == 0)
        return fail(err, ERR_USAGE, "The note is empty. Say what Local should know.");
    if (text.len > NOTE_BYTES)
        return fail(err, ERR_LIMIT,
                    "A note holds 2,000 bytes at most. Make it several notes, or put it in a file "
                    "in a shared folder.");
    return job_start(call, PB__SIDE__LOCAL, "", begin_put, err);
}

bool note_keep_detail(struct call *call, struct error *err)
{
    const Pb__KeepDetail *wanted = call->request->keep_detail;
    struct store *store = call->router->store;
    struct arena *arena = &call->arena;
    const Pb__Draft *draft = draft_find_pending(store, wanted->draft, arena, err);
    if (draft == NULL)
        return false;
    const Pb__Detail *detail = NULL;
    if (wanted->detail != NULL)
        detail = draft_find_detail(draft, wanted->detail);
    if (detail == NULL)
        return fail(err, ERR_NOT_FOUND, "The draft has no such detail.");
    const char *line = detail_as_note(detail, arena, err);
    if (line == NULL || !has_room(store, err))
        return false;

    Pb__StoredNote__Origin origin = PB__STORED_NOTE__ORIGIN__FROM_DRAFT;
    if (detail->by_person)
        origin = PB__STORED_NOTE__ORIGIN__TYPED;
    const char *id = find_or_add(store, line, origin, draft->source, arena);
    /* If it matches a private note, it was still the assistant that chose which. If it matches a
     * proposal, that must not change when it becomes known, or proposing would be a free choice. */
    store_run(store, "UPDATE notes SET origin = ? WHERE id = ? AND outward = ''", INT(origin),
              TEXT(id));
    keep(store, id, line, line);
    Pb__StoredNotes *kept = read_one(store, id, arena);
    return reply_commit(call, REPLY(NOTES, notes, kept), err);
}

bool note_remove(struct call *call, struct error *err)
{
    const char *id = call->request->remove_note->id;
    struct store *store = call->router->store;
    if (read_one(store, id, &call->arena)->n_items == 0)
        return no_such_note(id, err);
    store_run(store, "DELETE FROM notes WHERE id = ?", TEXT(id));
    return forgetting_wipe(call->router, id, &call->route, err);
}
