/* Which of a conversation's messages the person last saw, in order. Most exports keep a tree, with
 * a branch for each answer that was asked for again and each question that was changed. */
#include <string.h>

#include "agents/inside/importer/importer.h"

enum { OTHER_BRANCHES_MAX = 16 };

/* A node is a message, or holds one. The root may have only its links. */
static json_t *message_in(json_t *node)
{
    static const char *const links[] = { "id", "parent", "children" };
    if (message_recognize(node))
        return node;
    if (json_object_get(node, "message") != NULL)
        return FIELD(node, "message");
    size_t link_count = 0;
    for (size_t i = 0; i < COUNT(links); i++)
        if (json_object_get(node, links[i]) != NULL)
            link_count++;
    if (json_object_size(node) == link_count)
        return NULL;
    return node;
}

static const char *parent_of(json_t *node)
{
    return json_text(FIELD(node, "parent", "parentId", "parent_message_uuid", "parentMessageId"));
}

/* The ids of the nodes that have no child. */
static json_t *leaves_of(json_t *nodes)
{
    json_t *leaves = json_copy(nodes);
    const char *id;
    json_t *node;
    json_object_foreach(nodes, id, node) json_object_del(leaves, parent_of(node));
    return leaves;
}

static const char *newest_of(json_t *nodes)
{
    const char *newest = "";
    int64_t latest = 0;
    const char *id;
    json_t *node;
    json_object_foreach(nodes, id, node)
    {
        int64_t time = message_time(message_in(node));
        if (time >= latest) {
            latest = time;
            newest = id;
        }
    }
    return newest;
}

/* The messages from the root down to `id`. Each node leaves `unseen` as it is passed, which ends a
 * cycle. */
static json_t *branch_to(json_t *unseen, const char *id)
{
    json_t *upwards = json_array();
    json_t *node = json_object_get(unseen, id);
    while (node != NULL) {
        json_array_append(upwards, node);
        json_object_del(unseen, id);
        id = parent_of(node);
        node = json_object_get(unseen, id);
    }
    json_t *messages = json_array();
    for (size_t i = json_array_size(upwards); i > 0; i--)
        json_array_append(messages, message_in(json_array_get(upwards, i - 1)));
    json_decref(upwards);
    return messages;
}

static void add_other_branch(struct branches *out, json_t *nodes, const char *leaf)
{
    if (json_array_size(out->others) >= OTHER_BRANCHES_MAX)
        return;
    json_t *unseen = json_copy(nodes);
    json_array_append_new(out->others, branch_to(unseen, leaf));
    json_decref(unseen);
}

static void take_tree(struct branches *out, json_t *nodes, const char *leaf, struct tally *tally)
{
    json_t *leaves = leaves_of(nodes);
    if (json_object_get(nodes, leaf) == NULL)
        leaf = newest_of(leaves);
    if (json_object_get(nodes, leaf) == NULL)
        leaf = newest_of(nodes); /* they form a ring */
    json_t *unseen = json_copy(nodes);
    out->current = branch_to(unseen, leaf);
    const char *id;
    json_t *node;
    json_object_foreach(unseen, id, node)
    {
        if (message_in(node) != NULL)
            tally->omitted[REASON(MESSAGES_ON_OTHER_BRANCHES)]++;
        if (json_object_get(leaves, id) != NULL)
            add_other_branch(out, nodes, id);
    }
    json_decref(unseen);
    json_decref(leaves);
}

/* LibreChat may nest each message in its parent. The list grows while it is read. */
static json_t *with_children(json_t *list)
{
    json_t *all = json_copy(list);
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *children = FIELD(json_array_get(all, i), "children");
        if (json_is_object(json_array_get(children, 0)))
            json_array_extend(all, children);
    }
    return all;
}

/* A list is a tree when each message has an id of its own, each after the first names a parent,
 * and some of those are in it. */
static void take_list(struct branches *out, json_t *list, const char *leaf, struct tally *tally)
{
    json_t *all = with_children(list);
    json_t *nodes = json_object();
    bool has_links = false;
    bool has_orphans = false;
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *message = json_array_get(all, i);
        const char *parent = parent_of(message);
        if (parent[0] == '\0' && i > 0)
            has_orphans = true;
        if (parent[0] != '\0' && json_object_get(nodes, parent) != NULL)
            has_links = true;
        json_object_set(nodes, json_text(FIELD(message, "uuid", "messageId")), message);
    }
    bool has_ids = json_object_size(nodes) == json_array_size(all);
    if (has_ids && has_links && !has_orphans)
        take_tree(out, nodes, leaf, tally);
    else
        out->current = json_incref(all);
    /* The first release did not know LibreChat's links, and read its list straight through. */
    if (json_array_size(out->current) < json_array_size(all))
        json_array_append(out->others, all);
    json_decref(nodes);
    json_decref(all);
}

struct branches branches_find(json_t *value, struct tally *tally)
{
    json_t *chat = value;
    if (json_is_object(FIELD(value, "chat")))
        chat = FIELD(value, "chat");
    json_t *nodes = FIELD(chat, "mapping", "history.messages");
    json_t *list = chat;
    if (!json_is_array(chat))
        list = FIELD(chat, "chat_messages", "messages", "messagesTree");
    const char *leaf =
        json_text(FIELD(chat, "current_node", "history.currentId", "current_leaf_message_uuid"));

    struct branches found = { .others = json_array() };
    if (json_object_size(nodes) > 0)
        take_tree(&found, nodes, leaf, tally);
    else if (json_is_array(list))
        take_list(&found, list, leaf, tally);
    else if (json_is_object(nodes))
        found.current = json_array();
    return found;
}

void branches_free(struct branches *branches)
{
    json_decref(branches->current);
    json_decref(branches->others);
}
