/* A conversation that was imported before gets the messages that it has not been given yet, at its
 * end. So it makes no difference whether the person has gone on with it here, whether an answer
 * was replaced in either place, or in which order the exports come. One that was forgotten has
 * left nothing to know it by, and arrives whole. */
#include "router/importing.h"

#include <string.h>

#include "router/audit.h"
#include "router/jobs.h"
#include "router/messages.h"

struct import {
    struct store *store;
    struct arena *arena;
    const Pb__Imported *from;
    const char *id; /* of the conversation here; NULL until it is found or made */
    size_t stored;  /* messages */
};

static bool take_id(struct import *import, sqlite3_stmt *row)
{
    if (!store_next(import->store, row))
        return false;
    import->id = column_text(row, 0, import->arena);
    return true;
}

static bool find_by_origin(struct import *import, const char *origin)
{
    return take_id(
        import,
        store_query(import->store, "SELECT id FROM conversations WHERE origin = ?", TEXT(origin)));
}

static bool find_by_marks(struct import *import)
{
    const Pb__Imported *from = import->from;
    sqlite3_stmt *row = store_query(
        import->store, "SELECT conversation FROM imported WHERE mark = ?", TEXT(from->key));
    if (take_id(import, row))
        return true;
    /* An export without ids has grown from a conversation only if it starts with all of that. */
    for (size_t i = from->n_marks; i > 0; i--)
        if (find_by_origin(import, from->marks[i - 1]))
            return true;
    return false;
}

/* NULL unless the first release imported it. */
static const Pb__FormerImport *find_former(struct import *import)
{
    const Pb__Imported *from = import->from;
    for (size_t i = from->n_former; i > 0; i--)
        if (find_by_origin(import, from->former[i - 1]->origin))
            return from->former[i - 1];
    return NULL;
}

/* The row takes the export's time, unless that is absent or yet to come. */
static void make_conversation(struct import *import)
{
    const Pb__Imported *from = import->from;
    const char *title = from->title;
    if (title[0] == '\0' && from->n_messages > 0)
        title = from->messages[0]->text;
    char *id = arena_alloc(import->arena, ID_CHARS + 1);
    id_random(id);
    import->id = id;
    conversation_insert(import->store, id, PB__SIDE__LOCAL, title, "");
    store_run(import->store,
              "UPDATE conversations SET created = ?1 WHERE id = ?2 AND ?1 BETWEEN 1 AND created",
              INT(from->created), TEXT(id));
}

/* False if the conversation had been given that message before. */
static bool mark_as_given(struct import *import, size_t index)
{
    if (index >= import->from->n_marks)
        return true;
    store_run(import->store, "INSERT OR IGNORE INTO imported VALUES (?, ?)",
              TEXT(import->from->marks[index]), TEXT(import->id));
    return store_number(import->store, store_query(import->store, "SELECT changes()", NO_VALUES)) >
           0;
}

/* Only who spoke, what and when is taken over. So no message can claim to be from the web side. */
static void store_message(struct import *import, size_t index)
{
    const Pb__Message *given = import->from->messages[index];
    Pb__Message message = PB__MESSAGE__INIT;
    message.role = given->role;
    message.text = given->text;
    message.time = given->time;
    message_insert(import->store, import->id, &message);
    import->stored++;
}

/* Messages are ordered by id. So what was written here is given new ids, after the new reading. */
static void mend_former(struct import *import, size_t count)
{
    store_run(import->store, "DELETE FROM messages WHERE conversation = ? AND side IS NULL",
              TEXT(import->id));
    for (size_t i = 0; i < count; i++)
        store_message(import, i);
    store_run(import->store,
              "UPDATE messages SET id = later.id FROM ("
              "  SELECT id AS was,"
              "    (SELECT max(id) FROM messages) + row_number() OVER (ORDER BY id) AS id"
              "  FROM messages WHERE conversation = ? AND side IS NOT NULL) AS later "
              "WHERE messages.id = later.was",
              TEXT(import->id));
}

static void adopt_former(struct import *import, const Pb__FormerImport *former)
{
    for (size_t i = 0; i < former->count; i++)
        mark_as_given(import, i);
    if (former->misread)
        mend_former(import, former->count);
}

/* It is listed by its latest message, unless that has no time or one that is yet to come. */
static void set_updated(struct import *import)
{
    int64_t latest = import->from->created;
    for (size_t i = 0; i < import->from->n_messages; i++)
        if (import->from->messages[i]->time > latest)
            latest = import->from->messages[i]->time;
    store_run(
        import->store,
        "UPDATE conversations "
        "SET updated = max(updated, 1000 * iif(?1 BETWEEN 1 AND unixepoch(), ?1, unixepoch())) "
        "WHERE id = ?2",
        INT(latest), TEXT(import->id));
}

static void record(struct call *call, const struct import *import)
{
    json_t *facts = json_object();
    json_put_number(facts, "messages", import->stored);
    json_t *content = json_object();
    json_put_text(content, "file", call->request->import->file);
    audit_append(call->router, RECORD_IMPORT, import->id, facts, content);
}

static bool check(const Pb__Imported *from, struct error *err)
{
    for (size_t i = 0; i < from->n_messages; i++)
        if (strlen(from->messages[i]->text) > MESSAGE_MAX)
            return fail(err, ERR_LIMIT, "A message to import is longer than 1 MiB.");
    for (size_t i = 0; i < from->n_former; i++)
        if (from->former[i]->count > from->n_messages)
            return fail(err, ERR_USAGE, "An import names more messages than it holds.");
    return true;
}

static bool import_one(struct call *call, const Pb__Imported *from, Pb__Conversations *result,
                       struct error *err)
{
    struct import import = { .store = call->router->store, .arena = &call->arena, .from = from };
    if (!check(from, err))
        return false;
    if (find_by_origin(&import, from->origin))
        return true;
    const Pb__FormerImport *former = NULL;
    if (!find_by_marks(&import))
        former = find_former(&import);
    bool is_new = import.id == NULL;
    if (is_new)
        make_conversation(&import);
    if (former != NULL)
        adopt_former(&import, former);
    for (size_t i = 0; i < from->n_messages; i++)
        if (mark_as_given(&import, i))
            store_message(&import, i);

    bool changed = is_new || import.stored > 0;
    if (changed || former != NULL)
        store_run(import.store, "UPDATE conversations SET origin = ? WHERE id = ?",
                  TEXT(from->origin), TEXT(import.id));
    if (!changed)
        return true;
    if (job_in(call->router, import.id) != NULL)
        return fail_with(err, ERR_BUSY,
                         "A conversation that this would add to is still at work. Wait for it, "
                         "and import again.",
                         "%s", import.id);
    set_updated(&import);
    record(call, &import);
    if (!is_new) {
        ARENA_PUSH(&call->arena, result->grown, result->n_grown, import.id);
        return true;
    }
    Pb__Conversation *made = conversation_find(call->router, import.id, &call->arena, err);
    ARENA_PUSH(&call->arena, result->items, result->n_items, made);
    return made != NULL;
}

bool import_conversations(struct call *call, struct error *err)
{
    const Pb__Import *import = call->request->import;
    Pb__Conversations result = PB__CONVERSATIONS__INIT;
    for (size_t i = 0; i < import->n_conversations; i++)
        if (!import_one(call, import->conversations[i], &result, err))
            return false;
    return reply_commit(call, REPLY(CONVERSATIONS, conversations, &result), err);
}
