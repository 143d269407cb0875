#include "router/messages.h"

#include <string.h>
#include <time.h>

#include "base/utf8.h"
#include "router/jobs.h"

enum { TITLE_BYTES = 72 };

static Pb__Side column_side(sqlite3_stmt *row, int column)
{
    struct slice name = column_slice(row, column);
    if (name.len == 0)
        return PB__SIDE__NO_SIDE;
    if (slice_equal(name, slice_of("web")))
        return PB__SIDE__WEB;
    return PB__SIDE__LOCAL;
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
    /* A running turn has a failure stored too, in case we crash. That one is not shown. */
    bool has_failure = column_slice(row, 8).len > 0;
    if (has_failure && !found->busy) {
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

bool conversation_is_on_web(struct store *store, const char *id)
{
    sqlite3_stmt *row =
        store_query(store, "SELECT 1 FROM conversations WHERE id = ? AND side = 'web'", TEXT(id));
    return store_next(store, row);
}

#define LAST_MESSAGE "(SELECT * FROM messages WHERE conversation = ? ORDER BY id DESC LIMIT 1)"
#define LEFT_UNANSWERED "(role = 'user' OR partial)"

bool conversation_was_moved_unanswered(struct store *store, const char *id)
{
    sqlite3_stmt *row = store_query(
        store, "SELECT 1 FROM " LAST_MESSAGE " WHERE moved_at NOT NULL AND " LEFT_UNANSWERED,
        TEXT(id));
    return store_next(store, row);
}

/* The start of its first line. */
static struct value title_from(const char *text)
{
    struct slice rest = slice_trim(slice_of(text));
    struct slice line = rest;
    slice_split(&rest, '\n', &line);
    struct slice title = slice_trim(utf8_prefix(line, TITLE_BYTES));
    return (struct value){ SQLITE_TEXT, .bytes = title };
}

void conversation_insert(struct store *store, const char *id, Pb__Side side, const char *text,
                         const char *topic)
{
    if (topic[0] == '\0')
        topic = id;
    store_run(store,
              "INSERT INTO conversations (id, side, title, created, updated, topic) "
              "VALUES (?, ?, ?, unixepoch(), 0, ?)",
              TEXT(id), TEXT(side_name(side)), title_from(text), TEXT(topic));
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
    int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    Pb__Failure stored = PB__FAILURE__INIT; /* empty strings, which become NULL */
    if (failure != NULL)
        stored = failure_from(failure);
    store_run(store,
              "UPDATE conversations SET updated = ?, failure_code = nullif(?, ''), "
              "failure_message = nullif(?, ''), failure_detail = nullif(?, '') WHERE id = ?",
              INT(now_ms), TEXT(stored.code), TEXT(stored.message), TEXT(stored.detail), TEXT(id));
}

/* The column `activity` holds a Message that has only these fields. */
static void encode_notes(const Pb__Message *message, struct buf *out)
{
    Pb__Message notes = PB__MESSAGE__INIT;
    notes.activity = message->activity;
    notes.n_activity = message->n_activity;
    notes.grounds = message->grounds;
    codec_encode(&notes, out);
}

void message_insert(struct store *store, const char *conversation, const Pb__Message *message)
{
    const char *role = "assistant";
    if (message->role == PB__MESSAGE__ROLE__USER)
        role = "user";
    const char *side = "";
    if (message->side != PB__SIDE__NO_SIDE)
        side = side_name(message->side);
    int64_t written = message->time;
    if (written == 0)
        written = time(NULL);
    struct buf notes = { 0 };
    encode_notes(message, &notes);
    store_run(store,
              "INSERT INTO messages (conversation, role, side, time, partial, activity, text) "
              "VALUES (?, ?, nullif(?, ''), ?, ?, ?, ?)",
              TEXT(conversation), TEXT(role), TEXT(side), INT(written), INT(message->partial),
              BLOB(buf_slice(&notes)), TEXT(message->text));
    buf_free(&notes);
}

static Pb__Message *message_read(sqlite3_stmt *row, bool with_notes, struct arena *arena)
{
    struct error unreadable; /* the text matters more than the notes */
    Pb__Message *message = NULL;
    if (with_notes)
        message = codec_decode(&pb__message__descriptor, column_slice(row, 6), arena, &unreadable);
    if (message == NULL)
        message = codec_new(&pb__message__descriptor, arena);
    message->id = column_number(row, 0);
    if (slice_equal(column_slice(row, 1), slice_of("user")))
        message->role = PB__MESSAGE__ROLE__USER;
    else
        message->role = PB__MESSAGE__ROLE__ASSISTANT;
    message->side = column_side(row, 2);
    message->time = sqlite3_column_int64(row, 3);
    message->partial = sqlite3_column_int(row, 4);
    message->moved_at = sqlite3_column_int64(row, 5);
    message->text = column_text(row, 7, arena);
    return message;
}

static struct value upper_bound(struct message_range range)
{
    if (range.before == 0)
        return INT(INT64_MAX);
    return INT(range.before);
}

static void reverse(Pb__Message **messages, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        Pb__Message *first = messages[i];
        messages[i] = messages[count - 1 - i];
        messages[count - 1 - i] = first;
    }
}

Pb__Transcript messages_read(struct store *store, struct message_range range, size_t noted_answers,
                             struct arena *arena)
{
    sqlite3_stmt *rows =
        store_query(store,
                    "SELECT id, role, side, time, partial, moved_at, activity, text FROM messages "
                    "WHERE conversation = ? AND id < ? ORDER BY id DESC",
                    TEXT(range.conversation), upper_bound(range));
    Pb__Transcript page = PB__TRANSCRIPT__INIT;
    size_t full = arena->used + PAGE_BYTES;
    size_t answers = 0;
    while (store_next(store, rows)) {
        if (page.n_messages >= range.limit || arena->used >= full) {
            page.more = true;
            break;
        }
        Pb__Message *message = message_read(rows, answers < noted_answers, arena);
        ARENA_PUSH(arena, page.messages, page.n_messages, message);
        if (message->role == PB__MESSAGE__ROLE__ASSISTANT)
            answers++;
    }
    reverse(page.messages, page.n_messages);
    return page;
}

size_t messages_count(struct store *store, struct message_range range)
{
    sqlite3_stmt *count =
        store_query(store, "SELECT count(*) FROM messages WHERE conversation = ? AND id < ?",
                    TEXT(range.conversation), upper_bound(range));
    return store_number(store, count);
}
