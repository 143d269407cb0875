/* One conversation: finds the messages that the person last saw, and sends them. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/importer/importer.h"
#include "base/cell.h"
#include "base/utf8.h"
#include "ipc/channel.h"

enum { TITLE_MAX = 120, MESSAGE_OVERHEAD = 128 };

struct conversation {
    Pb__Imported out;
    size_t size;
    struct arena arena;
    struct tally *tally;
};

static void add_message(struct conversation *c, json_t *message)
{
    if (!json_is_object(message))
        return;
    struct buf text = { 0 };
    Pb__Message__Role role = message_read(message, &text, c->tally);
    struct slice rest = buf_slice(&text);
    for (bool blank = slice_trim(rest).len == 0; !blank && rest.len > 0;) {
        struct slice part = utf8_prefix(rest, MESSAGE_MAX);
        c->size += part.len + MESSAGE_OVERHEAD;
        if (c->size > CONVERSATION_MAX)
            break;
        Pb__Message *added = codec_new(&pb__message__descriptor, &c->arena);
        added->role = role;
        added->text = arena_text(&c->arena, part);
        added->time = message_time(message);
        ARENA_PUSH(&c->arena, c->out.messages, c->out.n_messages, added);
        rest = slice_skip(rest, part.len);
    }
    buf_free(&text);
}

static json_t *message_in(json_t *node)
{
    return message_recognize(node) ? node : FIELD(node, "message");
}

static const char *parent_of(json_t *node)
{
    return json_text(FIELD(node, "parent", "parentId", "parent_message_uuid"));
}

static const char *newest_leaf(json_t *nodes)
{
    json_t *parents = json_object(), *node;
    const char *id, *newest = "";
    int64_t best = -2;
    json_object_foreach(nodes, id, node)
    {
        json_object_set_new(parents, parent_of(node), json_true());
    }
    json_object_foreach(nodes, id, node)
    {
        int64_t rank = json_object_get(parents, id) ? -1 : message_time(message_in(node));
        if (rank >= best) {
            best = rank;
            newest = id;
        }
    }
    json_decref(parents);
    return newest;
}

/* Each node leaves `nodes` as it is passed, which ends a cycle and leaves the other branches. */
static void add_branch(struct conversation *c, json_t *nodes, const char *leaf)
{
    json_t *branch = json_array();
    const char *id = leaf;
    if (json_object_get(nodes, leaf) == NULL)
        id = arena_strdup(&c->arena, newest_leaf(nodes));
    json_t *node = json_object_get(nodes, id);
    while (node != NULL) {
        json_array_append(branch, node);
        json_object_del(nodes, id);
        id = parent_of(node);
        node = json_object_get(nodes, id);
    }
    for (size_t i = json_array_size(branch); i > 0; i--)
        add_message(c, message_in(json_array_get(branch, i - 1)));
    json_object_foreach(nodes, id, node)
    {
        c->tally->omitted[REASON(MESSAGES_ON_OTHER_BRANCHES)] += message_in(node) != NULL;
    }
    json_decref(branch);
}

/* Claude's list is a tree when each message after the first names a parent, and some are in it. */
static void add_list(struct conversation *c, json_t *list, const char *leaf)
{
    json_t *nodes = json_object();
    size_t count = json_array_size(list), linked = 0, orphans = 0;
    for (size_t i = 0; i < count; i++) {
        json_t *message = json_array_get(list, i);
        const char *parent = parent_of(message);
        linked += parent[0] != '\0' && json_object_get(nodes, parent) != NULL;
        orphans += i > 0 && parent[0] == '\0';
        json_object_set(nodes, json_text(FIELD(message, "uuid")), message);
    }
    if (linked > 0 && orphans == 0)
        add_branch(c, nodes, leaf);
    else
        for (size_t i = 0; i < count; i++)
            add_message(c, json_array_get(list, i));
    json_decref(nodes);
}

static bool add_messages(struct conversation *c, json_t *value)
{
    json_t *chat = json_is_object(FIELD(value, "chat")) ? FIELD(value, "chat") : value;
    json_t *nodes = FIELD(chat, "mapping", "history.messages");
    json_t *list = json_is_array(chat) ? chat : FIELD(chat, "chat_messages", "messages");
    const char *leaf =
        json_text(FIELD(chat, "current_node", "history.currentId", "current_leaf_message_uuid"));
    if (json_object_size(nodes) > 0)
        add_branch(c, nodes, leaf);
    else if (json_array_size(list) == 0)
        return nodes != NULL || json_is_array(list) ||
               (json_object_get(chat, "title") && json_object_get(chat, "create_time"));
    else
        add_list(c, list, leaf);
    return nodes != NULL || c->out.n_messages > 0 || message_recognize(json_array_get(list, 0));
}

/* The export's id and the words: the same in whatever way the file was saved. */
static const char *origin_of(struct conversation *c, json_t *value)
{
    const char *id = json_text(FIELD(value, "conversation_id", "id", "uuid"));
    uint8_t digest[crypto_generichash_BYTES];
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, NULL, 0, sizeof digest);
    crypto_generichash_update(&hash, (const uint8_t *)id, strlen(id) + 1);
    for (size_t i = 0; i < c->out.n_messages; i++) {
        const Pb__Message *message = c->out.messages[i];
        crypto_generichash_update(&hash, &(uint8_t){ (uint8_t)message->role }, 1);
        crypto_generichash_update(&hash, (const uint8_t *)message->text, strlen(message->text) + 1);
    }
    crypto_generichash_final(&hash, digest, sizeof digest);
    size_t size = 2 * sizeof digest + 1;
    return sodium_bin2hex(arena_alloc(&c->arena, size), size, digest, sizeof digest);
}

static const char *title_of(struct conversation *c, json_t *value)
{
    struct slice rest =
        slice_trim(slice_of(json_text(FIELD(value, "title", "name", "chat.title"))));
    struct slice line = { 0 };
    if (rest.len == 0)
        rest = slice_trim(slice_of(c->out.messages[0]->text));
    slice_split(&rest, '\n', &line);
    return arena_text(&c->arena, slice_trim(utf8_prefix(line, TITLE_MAX)));
}

static void send_conversation(struct conversation *c, json_t *value)
{
    c->out.origin = origin_of(c, value);
    c->out.title = title_of(c, value);
    c->out.created = json_time(
        FIELD(value, "create_time", "created_at", "started_at", "timestamp", "chat.timestamp"));
    if (c->out.created == 0)
        c->out.created = c->out.messages[0]->time;
    Pb__ImportStep step = PB__IMPORT_STEP__INIT;
    SET_BODY(step, PB__IMPORT_STEP__BODY_CONVERSATION, conversation, &c->out);
    struct error err;
    if (!channel_send(CELL_DOOR_FD, &step, &err))
        exit(error_report(&err));
}

void conversation_take(json_t *value, struct tally *tally)
{
    struct conversation c = { .out = PB__IMPORTED__INIT, .tally = tally };
    bool recognized = add_messages(&c, value);
    tally->recognized += recognized;
    if (!recognized)
        tally->omitted[REASON(ENTRIES_OF_AN_UNKNOWN_KIND)]++;
    else if (c.size > CONVERSATION_MAX)
        tally->omitted[REASON(OVERSIZE_CONVERSATIONS)]++;
    else if (c.out.n_messages == 0)
        tally->omitted[REASON(EMPTY_CONVERSATIONS)]++;
    else
        send_conversation(&c, value);
    arena_free(&c.arena);
}
