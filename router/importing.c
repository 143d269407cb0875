#include "router/importing.h"

#include <string.h>

#include "router/audit.h"
#include "router/messages.h"

static bool is_here_already(struct store *store, const Pb__Imported *imported)
{
    sqlite3_stmt *row =
        store_query(store, "SELECT 1 FROM conversations WHERE origin = ?", TEXT(imported->origin));
    return store_next(store, row);
}

static const char *title_of(const Pb__Imported *imported)
{
    if (imported->title[0] == '\0' && imported->n_messages > 0)
        return imported->messages[0]->text;
    return imported->title;
}

/* Only who spoke, what and when is taken over. So no message can claim to be from the web side. */
static bool add_messages(struct store *store, const Pb__Imported *imported, const char *id,
                         struct error *err)
{
    for (size_t i = 0; i < imported->n_messages; i++) {
        Pb__Message message = PB__MESSAGE__INIT;
        message.role = imported->messages[i]->role;
        message.text = imported->messages[i]->text;
        message.time = imported->messages[i]->time;
        if (strlen(message.text) > MESSAGE_MAX)
            return fail(err, ERR_LIMIT, "A message to import is longer than 1 MiB.");
        message_insert(store, id, &message);
    }
    return true;
}

/* The row was made just now. It takes the export's times, unless they are absent or yet to come. */
static void set_origin_and_times(struct store *store, const Pb__Imported *imported, const char *id)
{
    int64_t latest = imported->created;
    for (size_t i = 0; i < imported->n_messages; i++)
        if (imported->messages[i]->time > latest)
            latest = imported->messages[i]->time;
    store_run(store,
              "UPDATE conversations SET origin = ?1,"
              "  created = iif(?2 BETWEEN 1 AND created, ?2, created),"
              "  updated = iif(?3 BETWEEN 1 AND created, ?3, created) * 1000 "
              "WHERE id = ?4",
              TEXT(imported->origin), INT(imported->created), INT(latest), TEXT(id));
}

static Pb__Conversation *import_one(struct call *call, const Pb__Imported *imported,
                                    struct error *err)
{
    struct store *store = call->router->store;
    char id[ID_CHARS + 1];
    id_random(id);
    conversation_insert(store, id, PB__SIDE__LOCAL, title_of(imported), "");
    if (!add_messages(store, imported, id, err))
        return NULL;
    set_origin_and_times(store, imported, id);

    json_t *facts = json_object();
    json_put_number(facts, "messages", imported->n_messages);
    json_t *content = json_object();
    json_put_text(content, "file", call->request->import->file);
    audit_append(call->router, RECORD_IMPORT, id, facts, content);
    return conversation_find(call->router, id, &call->arena, err);
}

bool import_conversations(struct call *call, struct error *err)
{
    const Pb__Import *import = call->request->import;
    Pb__Conversations added = PB__CONVERSATIONS__INIT;
    for (size_t i = 0; i < import->n_conversations; i++) {
        const Pb__Imported *imported = import->conversations[i];
        if (is_here_already(call->router->store, imported))
            continue;
        Pb__Conversation *made = import_one(call, imported, err);
        if (made == NULL)
            return false;
        ARENA_PUSH(&call->arena, added.items, added.n_items, made);
    }
    return reply_commit(call, REPLY(CONVERSATIONS, conversations, &added), err);
}
