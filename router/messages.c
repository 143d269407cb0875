#include "router/messages.h"

#include <string.h>
#include <time.h>

#include "base/utf8.h"
#include "router/jobs.h"

enum { TITLE_BYTES = 72, REPLAY_MESSAGES = 2000, REPLAY_GROUNDS = 6 };

static Pb__Side column_side(sqlite3_stmt *row, int column)
{
    struct slice name = column_slice(row, column);
    if (name.len == 0)
        return PB__SIDE__NO_SIDE;
    return slice_equal(name, slice_of("web")) ? PB__SIDE__WEB : PB__SIDE__LOCAL;
}

Pb__Conversation *conversation_read(struct router *router, sqlite3_stmt *row, struct arena *arena)
{
    Pb__Conversation *found = codec_new(&pb__conversation__descriptor, arena);
    found->id = column_text(row, 0, arena);
    found->side = column_side(row, 1);
    found->title = column_text(row, 2, arena);
    found->created = sqlite3_column_int64(row, 3);
    found->updated = sqlite3_column_int64(row, 4);
    found->topic = column_text(row, 5, arena);
    found->moved_at = sqlite3_column_int64(row, 6);
    found->moved_into = column_text(row, 7, arena);
    found->busy = job_in(router, found->id) != NULL;
    if (!found->busy && column_slice(row, 8).len > 0) {
        found->failure = codec_new(&pb__failure__descriptor, arena);
        found->failure->code = column_text(row, 8, arena);
        found->failure->message = column_text(row, 9, arena);
        found->failure->detail = column_text(row, 10, arena);
    }
    return found;
}

Pb__Conversation *conversation_find(struct router *router, const char *id, struct arena *arena,
                                    struct error *err)
{
    sqlite3_stmt *row = store_query(router->store, SELECT_CONVERSATIONS "WHERE id = ?", TEXT(id));
    if (store_next(router->store, row))
        return conversation_read(router, row, arena);
    error_set(err, ERR_NOT_FOUND, "There is no such conversation. See them with: airlock list", id);
    return NULL;
}

static struct value title_from(const char *text)
{
    struct slice rest = slice_trim(slice_of(text)), line = rest;
    slice_split(&rest, '\n', &line);
    return (struct value){ SQLITE_TEXT, .bytes = slice_trim(utf8_prefix(line, TITLE_BYTES)) };
}

void conversation_insert(struct store *store, const char *id, Pb__Side side, const char *text,
                         const char *topic)
{
    store_run(store,
              "INSERT INTO conversations (id, side, title, created, updated, topic) "
              "VALUES (?, ?, ?, unixepoch(), 0, ?)",
              TEXT(id), TEXT(side_name(side)), title_from(text),
              TEXT(topic[0] != '\0' ? topic : id));
}

void conversation_follow_edit(struct store *store, const char *id, uint64_t message,
                              const char *text, struct arena *arena)
{
    sqlite3_stmt *row = store_query(store, "SELECT text FROM messages WHERE id = ?", INT(message));
    if (!store_next(store, row))
        return;
    const char *old_text = column_text(row, 0, arena);
    store_run(store, "UPDATE conversations SET title = ? WHERE id = ? AND title = ?",
              title_from(text), TEXT(id), title_from(old_text));
}

void conversation_touch(struct store *store, const char *id, const struct error *failure)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    store_run(store,
              "UPDATE conversations SET updated = ?, failure_code = nullif(?, ''), "
              "failure_message = nullif(?, ''), failure_detail = nullif(?, '') WHERE id = ?",
              INT(now.tv_sec * 1000 + now.tv_nsec / 1000000),
              TEXT(failure ? error_name(failure->code) : ""), TEXT(failure ? failure->message : ""),
              TEXT(failure ? failure->detail : ""), TEXT(id));
}

void message_insert(struct store *store, const char *conversation, const Pb__Message *message)
{
    Pb__Message extra = PB__MESSAGE__INIT;
    extra.activity = message->activity;
    extra.n_activity = message->n_activity;
    extra.grounds = message->grounds;
    struct buf activity = { 0 };
    codec_encode(&extra, &activity);
    store_run(store,
              "INSERT INTO messages (conversation, role, side, time, partial, activity, text) "
              "VALUES (?, ?, nullif(?, ''), ?, ?, ?, ?)",
              TEXT(conversation),
              TEXT(message->role == PB__MESSAGE__ROLE__USER ? "user" : "assistant"),
              TEXT(message->side == PB__SIDE__NO_SIDE ? "" : side_name(message->side)),
              INT(message->time ? message->time : time(NULL)), INT(message->partial),
              BLOB(buf_slice(&activity)), TEXT(message->text));
    buf_free(&activity);
}

/* A message's notes are its activity and its grounds. */
static Pb__Message *message_read(sqlite3_stmt *row, bool with_notes, struct arena *arena)
{
    struct error unreadable; /* the text matters more than the notes */
    Pb__Message *message = NULL;
    if (with_notes)
        message = codec_decode(&pb__message__descriptor, column_slice(row, 6), arena, &unreadable);
    if (message == NULL)
        message = codec_new(&pb__message__descriptor, arena);
    message->id = (uint64_t)sqlite3_column_int64(row, 0);
    message->role = slice_equal(column_slice(row, 1), slice_of("user"))
                        ? PB__MESSAGE__ROLE__USER
                        : PB__MESSAGE__ROLE__ASSISTANT;
    message->side = column_side(row, 2);
    message->time = sqlite3_column_int64(row, 3);
    message->partial = sqlite3_column_int(row, 4);
    message->moved_at = sqlite3_column_int64(row, 5);
    message->text = column_text(row, 7, arena);
    return message;
}

/* Only the newest `noted_answers` answers come with their notes. */
static Pb__Transcript read_page(struct store *store, const char *conversation, uint64_t before,
                                size_t limit, size_t noted_answers, struct arena *arena)
{
    Pb__Transcript page = PB__TRANSCRIPT__INIT;
    size_t full = arena->used + PAGE_BYTES;
    sqlite3_stmt *rows =
        store_query(store,
                    "SELECT id, role, side, time, partial, moved_at, activity, text FROM messages "
                    "WHERE conversation = ? AND id < ? ORDER BY id DESC",
                    TEXT(conversation), INT(before ? before : INT64_MAX));
    size_t answers = 0;
    while (store_next(store, rows)) {
        page.more = page.n_messages >= limit || arena->used >= full;
        if (page.more)
            break;
        Pb__Message *message = message_read(rows, answers < noted_answers, arena);
        ARENA_PUSH(arena, page.messages, page.n_messages, message);
        if (message->role == PB__MESSAGE__ROLE__ASSISTANT)
            answers++;
    }
    for (size_t low = 0, high = page.n_messages; low + 1 < high; low++, high--) {
        Pb__Message *newer = page.messages[low];
        page.messages[low] = page.messages[high - 1];
        page.messages[high - 1] = newer;
    }
    return page;
}

Pb__Transcript messages_read(struct store *store, const char *conversation, uint64_t before,
                             size_t limit, struct arena *arena)
{
    return read_page(store, conversation, before, limit, SIZE_MAX, arena);
}

/* How many more of the oldest to leave out, so that the first one stays the same for many turns. A
 * model's cache is of use only while the prompt starts as it did. */
static size_t steady_start(struct store *store, const char *conversation, uint64_t before,
                           size_t read)
{
    sqlite3_stmt *row =
        store_query(store, "SELECT count(*) FROM messages WHERE conversation = ? AND id < ?",
                    TEXT(conversation), INT(before ? before : INT64_MAX));
    size_t older = store_next(store, row) ? (size_t)sqlite3_column_int64(row, 0) - read : 0,
           step = 1;
    while (4 * step <= read)
        step *= 2;
    return (step - older % step) % step;
}

Pb__Task *task_new(struct store *store, const char *conversation, uint64_t before,
                   struct arena *arena)
{
    Pb__Task *task = codec_new(&pb__task__descriptor, arena);
    Pb__Transcript page =
        read_page(store, conversation, before, REPLAY_MESSAGES, REPLAY_GROUNDS, arena);
    task->transcript_cut = page.more;
    size_t first = page.more ? steady_start(store, conversation, before, page.n_messages) : 0;
    for (size_t i = first; i < page.n_messages; i++) {
        const Pb__Message *stored = page.messages[i];
        bool answered =
            i + 1 < page.n_messages && page.messages[i + 1]->role == PB__MESSAGE__ROLE__USER;
        if (stored->partial && !answered)
            continue; /* a retry replaces it */
        Pb__Message *told = codec_new(&pb__message__descriptor, arena);
        told->role = stored->role;
        told->text = stored->text;
        told->side = stored->side;
        told->partial = stored->partial;
        told->grounds = stored->grounds;
        ARENA_PUSH(arena, task->transcript, task->n_transcript, told);
    }
    return task;
}

void work_add_local_answers(struct store *store, Pb__Work *work, struct arena *arena)
{
    sqlite3_stmt *rows = store_query(store,
                                     "SELECT text, id FROM messages "
                                     "WHERE side IS NOT 'web' AND role = 'assistant' "
                                     "UNION ALL SELECT text, position FROM replaced_answers "
                                     "ORDER BY 2 DESC LIMIT 5000",
                                     NO_VALUES);
    size_t full = arena->used + PAGE_BYTES;
    while (arena->used < full && store_next(store, rows))
        ARENA_PUSH(arena, work->local_texts, work->n_local_texts, column_text(rows, 0, arena));
}
