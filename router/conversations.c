#include "router/conversations.h"

#include <string.h>

#include "router/audit.h"
#include "router/jobs.h"
#include "router/messages.h"

enum { TITLE_MAX = 400 };

/* The page begins after the conversation that was updated at ?1 and has the id ?2. */
#define IS_ON_THE_PAGE "(updated, id) < (?1, ?2)"
/* Its title or one of its messages holds the text ?3. */
#define HOLDS_THE_TEXT                                                                             \
    "(holds(title, ?3) OR EXISTS ("                                                                \
    "  SELECT 1 FROM messages WHERE conversation = conversations.id AND holds(text, ?3)))"

/* Of a watch's runs, only a search finds the earlier ones, unless the person has written there. */
#define IS_LISTED                                                                                  \
    "(NOT earlier_run OR EXISTS ("                                                                 \
    "  SELECT 1 FROM messages WHERE conversation = conversations.id AND side = 'local'))"

static bool page_is_full(const Pb__Conversations *page, const Pb__List *wanted,
                         const struct arena *arena)
{
    if (arena->used >= PAGE_BYTES)
        return true;
    return wanted->limit != 0 && page->n_items >= wanted->limit;
}

bool conversation_list(struct call *call, struct error *err)
{
    const Pb__List *wanted = call->request->list;
    struct router *router = call->router;
    int64_t before_updated = INT64_MAX;
    if (wanted->before_id[0] != '\0')
        before_updated = wanted->before_updated;
    sqlite3_stmt *rows =
        store_query(router->store,
                    SELECT_CONVERSATIONS "WHERE " IS_ON_THE_PAGE " AND iif(?3 = '', " IS_LISTED
                                         ", " HOLDS_THE_TEXT ") ORDER BY updated DESC, id DESC",
                    INT(before_updated), TEXT(wanted->before_id), TEXT(wanted->search));
    Pb__Conversations page = PB__CONVERSATIONS__INIT;
    while (store_next(router->store, rows)) {
        if (page_is_full(&page, wanted, &call->arena)) {
            page.more = true;
            break;
        }
        Pb__Conversation *found = conversation_read(router, rows, &call->arena);
        ARENA_PUSH(&call->arena, page.items, page.n_items, found);
    }
    return reply_commit(call, REPLY(CONVERSATIONS, conversations, &page), err);
}

bool conversation_show(struct call *call, struct error *err)
{
    const Pb__Show *wanted = call->request->show;
    struct message_range range = { wanted->conversation, wanted->before, wanted->limit };
    if (wanted->limit == 0)
        range.limit = SIZE_MAX;
    Pb__Transcript page = messages_read(call->router->store, range, SIZE_MAX, &call->arena);
    page.conversation = conversation_find(call->router, wanted->conversation, &call->arena, err);
    if (page.conversation == NULL)
        return false;
    return reply_commit(call, REPLY(TRANSCRIPT, transcript, &page), err);
}

static bool reply_with(struct call *call, const char *id, struct error *err)
{
    Pb__Conversation *found = conversation_find(call->router, id, &call->arena, err);
    if (found == NULL)
        return false;
    return reply_commit(call, REPLY(CONVERSATION, conversation, found), err);
}

static bool may_move(struct call *call, const Pb__Move *move, struct error *err)
{
    Pb__Conversation *moved =
        conversation_find(call->router, move->conversation, &call->arena, err);
    if (moved == NULL)
        return false;
    if (moved->side != PB__SIDE__WEB)
        return fail(err, ERR_POLICY,
                    "That conversation is local already, and a move is final. To ask the web "
                    "something, make a draft.");
    if (move->into[0] == '\0')
        return true;

    Pb__Conversation *into = conversation_find(call->router, move->into, &call->arena, err);
    if (into == NULL)
        return false;
    if (into->side != PB__SIDE__LOCAL)
        return fail(err, ERR_POLICY, "A conversation can be moved only into a local one.");
    if (into->busy)
        return fail(err, ERR_BUSY,
                    "The local conversation is still at work. Wait for it, or stop it.");
    return true;
}

/* Its last message is marked. There the screens draw a line, below which the web sees nothing. */
static void make_local(struct store *store, const Pb__Move *move)
{
    store_run(store,
              "UPDATE conversations "
              "SET side = 'local', moved_at = unixepoch(), moved_into = nullif(?, '') "
              "WHERE id = ?",
              TEXT(move->into), TEXT(move->conversation));
    store_run(store,
              "UPDATE messages SET moved_at = unixepoch() "
              "WHERE id = (SELECT max(id) FROM messages WHERE conversation = ?)",
              TEXT(move->conversation));
}

/* What a follow-up was given of its topic is not brought back to that topic a second time. */
static void copy_messages(struct store *store, const char *from, const char *to)
{
    store_run(store,
              "INSERT INTO messages (conversation, role, side, time, partial, moved_at, activity, "
              "text) "
              "SELECT ?1, role, side, time, partial, moved_at, activity, text "
              "FROM messages WHERE conversation = ?2 "
              "AND NOT (carried AND ?1 = (SELECT topic FROM conversations WHERE id = ?2)) "
              "ORDER BY id",
              TEXT(to), TEXT(from));
}

static void copy_pages(struct store *store, const char *from, const char *to)
{
    store_run(store,
              "INSERT OR REPLACE INTO pages SELECT ?, url, title, date, text "
              "FROM pages WHERE conversation = ? ORDER BY rowid",
              TEXT(to), TEXT(from));
}

/* Gives the conversation that it is now part of. */
static const char *carry_out(struct router *router, const Pb__Move *move)
{
    struct store *store = router->store;
    make_local(store, move);
    const char *home = move->conversation;
    if (move->into[0] != '\0') {
        home = move->into;
        copy_messages(store, move->conversation, home);
        copy_pages(store, move->conversation, home);
    }
    conversation_touch(store, home, NULL);

    json_t *facts = json_object();
    json_put_text(facts, "into", home);
    audit_append(router, RECORD_MOVE, move->conversation, facts, NULL);
    return home;
}

bool conversation_move(struct call *call, struct error *err)
{
    const Pb__Move *move = call->request->move;
    if (!may_move(call, move, err))
        return false;
    job_stop_in(call->router, move->conversation); /* its cell ends, and its key is revoked */
    return reply_with(call, carry_out(call->router, move), err);
}

void conversation_move_home(struct router *router, const char *id)
{
    Pb__Move move = PB__MOVE__INIT;
    move.conversation = id;
    carry_out(router, &move);
}

bool conversation_rename(struct call *call, struct error *err)
{
    const Pb__Rename *rename = call->request->rename;
    size_t len = strlen(rename->title);
    if (len == 0 || len > TITLE_MAX || strchr(rename->title, '\n') != NULL)
        return fail(err, ERR_USAGE, "A title is one line, of 1 to 400 bytes.");
    store_run(call->router->store, "UPDATE conversations SET title = ? WHERE id = ?",
              TEXT(rename->title), TEXT(rename->conversation));
    return reply_with(call, rename->conversation, err);
}

bool conversation_open_local(struct call *call, struct error *err)
{
    const Pb__Rename *wanted = call->request->open_local;
    if (wanted->conversation[0] == '\0') {
        char id[ID_CHARS + 1];
        id_random(id);
        conversation_insert(call->router->store, id, PB__SIDE__LOCAL, wanted->title, "");
        conversation_touch(call->router->store, id, NULL);
        return reply_with(call, id, err);
    }
    Pb__Conversation *found =
        conversation_find(call->router, wanted->conversation, &call->arena, err);
    if (found == NULL)
        return false;
    if (found->side != PB__SIDE__LOCAL)
        return fail(err, ERR_POLICY,
                    "The web side never sees a file. Move that conversation to local first.");
    return reply_commit(call, REPLY(CONVERSATION, conversation, found), err);
}
