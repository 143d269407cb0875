#include "router/conversations.h"

#include <string.h>

#include "router/audit.h"
#include "router/jobs.h"
#include "router/messages.h"

bool conversation_list(struct call *call, struct error *err)
{
    const Pb__List *wanted = call->request->list;
    struct router *router = call->router;
    sqlite3_stmt *rows = store_query(
        router->store,
        SELECT_CONVERSATIONS "WHERE (updated, id) < (?1, ?2) AND (?3 = '' OR holds(title, ?3) OR "
                             "EXISTS (SELECT 1 FROM messages WHERE conversation = conversations.id "
                             "AND holds(text, ?3))) ORDER BY updated DESC, id DESC",
        INT(wanted->before_id[0] ? wanted->before_updated : INT64_MAX), TEXT(wanted->before_id),
        TEXT(wanted->search));
    Pb__Conversations page = PB__CONVERSATIONS__INIT;
    while ((page.more = store_next(router->store, rows)) && call->arena.used < PAGE_BYTES &&
           (wanted->limit == 0 || page.n_items < wanted->limit))
        ARENA_PUSH(&call->arena, page.items, page.n_items,
                   conversation_read(router, rows, &call->arena));
    return reply_commit(call, REPLY(CONVERSATIONS, conversations, &page), err);
}

bool conversation_show(struct call *call, struct error *err)
{
    const Pb__Show *wanted = call->request->show;
    struct store *store = call->router->store;
    Pb__Transcript page = messages_read(store, wanted->conversation, wanted->before,
                                        wanted->limit ? wanted->limit : SIZE_MAX, &call->arena);
    if (!call->route.with_grounds)
        for (size_t i = 0; i < page.n_messages; i++)
            page.messages[i]->grounds = NULL;
    page.conversation = conversation_find(call->router, wanted->conversation, &call->arena, err);
    return page.conversation && reply_commit(call, REPLY(TRANSCRIPT, transcript, &page), err);
}

static bool reply_with(struct call *call, const char *id, struct error *err)
{
    Pb__Conversation *found = conversation_find(call->router, id, &call->arena, err);
    return found != NULL && reply_commit(call, REPLY(CONVERSATION, conversation, found), err);
}

static bool may_move(struct call *call, const Pb__Move *move, struct error *err)
{
    Pb__Conversation *found =
        conversation_find(call->router, move->conversation, &call->arena, err);
    if (found == NULL)
        return false;
    if (found->side != PB__SIDE__WEB)
        return fail(err, ERR_POLICY,
                    "That conversation is local already, and a move is final. To ask the web "
                    "something, make a draft.");
    if (move->into[0] == '\0')
        return true;
    if ((found = conversation_find(call->router, move->into, &call->arena, err)) == NULL)
        return false;
    if (found->side != PB__SIDE__LOCAL)
        return fail(err, ERR_POLICY, "A conversation can be moved only into a local one.");
    return !found->busy ||
           fail(err, ERR_BUSY, "The local conversation is still at work. Wait for it, or stop it.");
}

static void mark_move(struct store *store, const char *conversation)
{
    store_run(store,
              "UPDATE messages SET moved_at = unixepoch() "
              "WHERE id = (SELECT max(id) FROM messages WHERE conversation = ?)",
              TEXT(conversation));
}

bool conversation_move(struct call *call, struct error *err)
{
    const Pb__Move *move = call->request->move;
    struct store *store = call->router->store;
    if (!may_move(call, move, err))
        return false;
    job_stop_in(call->router, move->conversation); /* its cell ends, and its key is revoked */
    store_run(store,
              "UPDATE conversations SET side = 'local', moved_at = unixepoch(), "
              "moved_into = nullif(?, '') WHERE id = ?",
              TEXT(move->into), TEXT(move->conversation));
    mark_move(store, move->conversation);
    if (move->into[0] != '\0')
        store_run(store,
                  "INSERT INTO messages (conversation, role, side, time, partial, moved_at, "
                  "activity, text) SELECT ?, role, side, time, partial, moved_at, activity, text "
                  "FROM messages WHERE conversation = ? ORDER BY id",
                  TEXT(move->into), TEXT(move->conversation));
    const char *home = move->into[0] != '\0' ? move->into : move->conversation;
    conversation_touch(store, home, NULL);
    audit_append(call->router, "move", move->conversation, json_pack("{ss}", "into", home), NULL);
    return reply_with(call, home, err);
}

bool conversation_rename(struct call *call, struct error *err)
{
    const Pb__Rename *rename = call->request->rename;
    if (rename->title[0] == '\0' || strlen(rename->title) > 400 || strchr(rename->title, '\n'))
        return fail(err, ERR_USAGE, "A title is one line, of 1 to 400 bytes.");
    store_run(call->router->store, "UPDATE conversations SET title = ? WHERE id = ?",
              TEXT(rename->title), TEXT(rename->conversation));
    return reply_with(call, rename->conversation, err);
}

static bool import_one(struct call *call, const Pb__Imported *imported, const char *id,
                       struct error *err)
{
    struct store *store = call->router->store;
    const char *title =
        imported->title[0] || !imported->n_messages ? imported->title : imported->messages[0]->text;
    int64_t latest = imported->created;
    conversation_insert(store, id, PB__SIDE__LOCAL, title, "");
    for (size_t i = 0; i < imported->n_messages; i++) {
        Pb__Message message = PB__MESSAGE__INIT;
        message.role = imported->messages[i]->role;
        message.text = imported->messages[i]->text;
        message.time = imported->messages[i]->time;
        if (strlen(message.text) > MESSAGE_MAX)
            return fail(err, ERR_LIMIT, "A message to import is longer than 1 MiB.");
        latest = message.time > latest ? message.time : latest;
        message_insert(store, id, &message);
    }
    store_run(store,
              "UPDATE conversations SET origin = ?1, "
              "created = iif(?2 BETWEEN 1 AND created, ?2, created), "
              "updated = iif(?3 BETWEEN 1 AND created, ?3, created) * 1000 WHERE id = ?4",
              TEXT(imported->origin), INT(imported->created), INT(latest), TEXT(id));
    audit_append(call->router, "import", id,
                 json_pack("{sI}", "messages", (json_int_t)imported->n_messages),
                 json_pack("{ss}", "file", call->request->import->file));
    return true;
}

bool conversation_import(struct call *call, struct error *err)
{
    const Pb__Import *import = call->request->import;
    struct store *store = call->router->store;
    Pb__Conversations added = PB__CONVERSATIONS__INIT;
    for (size_t i = 0; i < import->n_conversations; i++) {
        const Pb__Imported *imported = import->conversations[i];
        if (store_next(store, store_query(store, "SELECT 1 FROM conversations WHERE origin = ?",
                                          TEXT(imported->origin))))
            continue;
        char id[ID_CHARS + 1];
        id_random(id);
        Pb__Conversation *made = import_one(call, imported, id, err)
                                     ? conversation_find(call->router, id, &call->arena, err)
                                     : NULL;
        if (made == NULL)
            return false;
        ARENA_PUSH(&call->arena, added.items, added.n_items, made);
    }
    return reply_commit(call, REPLY(CONVERSATIONS, conversations, &added), err);
}
