/* One conversation: reads the messages that the person last saw, and sends them with the hashes
 * by which the router knows what it has already. See Imported in schemas/person.proto. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/importer/importer.h"
#include "base/cell.h"
#include "base/utf8.h"
#include "ipc/channel.h"

enum { TITLE_MAX = 120, MESSAGE_OVERHEAD = 128 };
enum { MARK_BYTES = 16, FORMER_BYTES = 32 }; /* so that one is never taken for the other */

struct conversation {
    Pb__Imported out;
    size_t size, answers;
    crypto_generichash_state marks;  /* of the export's id, and the messages so far */
    crypto_generichash_state former; /* the same, as the first release read them */
    bool misread;                    /* it read some of those otherwise than we do */
    bool lost_messages;              /* or not at all */
    json_t *unknown;                 /* the last message that could not be understood */
    struct arena *arena;
    struct tally *tally;
};

static void hash_text(crypto_generichash_state *hash, struct slice text)
{
    crypto_generichash_update(hash, (const uint8_t *)text.ptr, text.len);
    crypto_generichash_update(hash, (const uint8_t *)"", 1);
}

static void hash_begin(crypto_generichash_state *hash, size_t bytes, const char *id)
{
    crypto_generichash_init(hash, NULL, 0, bytes);
    hash_text(hash, slice_of(id));
}

static void hash_message(crypto_generichash_state *hash, Pb__Message__Role role, struct slice text)
{
    uint8_t speaker = (uint8_t)role;
    crypto_generichash_update(hash, &speaker, 1);
    hash_text(hash, text);
}

static const char *hash_so_far(const crypto_generichash_state *hash, size_t bytes,
                               struct arena *arena)
{
    crypto_generichash_state copy = *hash;
    uint8_t digest[crypto_generichash_BYTES_MAX];
    crypto_generichash_final(&copy, digest, bytes);
    size_t size = 2 * bytes + 1;
    return sodium_bin2hex(arena_alloc(arena, size), size, digest, bytes);
}

static bool is_blank(const struct buf *text)
{
    return slice_trim(buf_slice(text)).len == 0;
}

/* Takes as much off `rest` as one message may hold. */
static struct slice next_part(struct slice *rest)
{
    struct slice part = utf8_prefix(*rest, MESSAGE_MAX);
    *rest = slice_skip(*rest, part.len);
    return part;
}

static void add_words(struct conversation *c, const struct said *said, int64_t time)
{
    struct slice rest = buf_slice(&said->text);
    while (rest.len > 0) {
        struct slice part = next_part(&rest);
        c->size += part.len + MESSAGE_OVERHEAD;
        if (c->size > CONVERSATION_MAX)
            return;
        Pb__Message *added = codec_new(&pb__message__descriptor, c->arena);
        added->role = said->role;
        added->text = arena_text(c->arena, part);
        added->time = time;
        ARENA_PUSH(c->arena, c->out.messages, c->out.n_messages, added);
        hash_message(&c->marks, said->role, part);
        const char *mark = hash_so_far(&c->marks, MARK_BYTES, c->arena);
        ARENA_PUSH(c->arena, c->out.marks, c->out.n_marks, mark);
    }
    if (said->role == PB__MESSAGE__ROLE__ASSISTANT)
        c->answers++;
}

/* The first release may have been given an export that ended with this message. */
static void add_former(struct conversation *c, const struct said *said)
{
    if (!slice_equal(buf_slice(&said->former), buf_slice(&said->text)))
        c->misread = true;
    if (is_blank(&said->former)) {
        c->lost_messages = true;
    } else {
        struct slice rest = buf_slice(&said->former);
        while (rest.len > 0)
            hash_message(&c->former, said->role, next_part(&rest));
        Pb__FormerImport *added = codec_new(&pb__former_import__descriptor, c->arena);
        added->origin = hash_so_far(&c->former, FORMER_BYTES, c->arena);
        ARENA_PUSH(c->arena, c->out.former, c->out.n_former, added);
    }
    if (c->out.n_former > 0) {
        Pb__FormerImport *last = c->out.former[c->out.n_former - 1];
        last->count = (uint32_t)c->out.n_messages;
        last->misread = c->misread;
    }
}

static void add_message(struct conversation *c, json_t *message)
{
    struct said said = message_read(message, c->tally);
    if (said.unknown)
        c->unknown = message;
    if (!is_blank(&said.text))
        add_words(c, &said, message_time(message));
    if (!is_blank(&said.text) || !is_blank(&said.former))
        add_former(c, &said);
    buf_free(&said.text);
    buf_free(&said.former);
}

static const char *id_of(json_t *value)
{
    return json_text(FIELD(value, "conversation_id", "id", "uuid", "conversationId"));
}

static void add_messages(struct conversation *c, json_t *value, json_t *messages)
{
    hash_begin(&c->marks, MARK_BYTES, id_of(value));
    hash_begin(&c->former, FORMER_BYTES, json_text(FIELD(value, "conversation_id", "id", "uuid")));
    for (size_t i = 0; i < json_array_size(messages); i++)
        add_message(c, json_array_get(messages, i));
}

static uint32_t count_shared(const Pb__Imported *one, const Pb__Imported *other)
{
    uint32_t count = 0;
    while (count < one->n_marks && count < other->n_marks) {
        if (strcmp(one->marks[count], other->marks[count]) != 0)
            break;
        count++;
    }
    return count;
}

/* The first release may have imported a branch that the person has left since. Those messages are
 * not ours to mend, so they stay, and the present branch follows from where the two part. */
static void add_former_branch(struct conversation *c, json_t *value, json_t *messages)
{
    struct arena arena = { 0 };
    struct tally uncounted = { 0 };
    struct conversation left = { .out = PB__IMPORTED__INIT, .arena = &arena, .tally = &uncounted };
    add_messages(&left, value, messages);
    if (left.out.n_former > 0) {
        Pb__FormerImport *added = codec_new(&pb__former_import__descriptor, c->arena);
        added->origin = arena_strdup(c->arena, left.out.former[left.out.n_former - 1]->origin);
        if (!left.lost_messages)
            added->count = count_shared(&c->out, &left.out);
        ARENA_PUSH(c->arena, c->out.former, c->out.n_former, added);
    }
    arena_free(&arena);
}

/* The router tries the last first. Those of other branches go in front, as the least likely. */
static void add_former_branches(struct conversation *c, json_t *value, json_t *branches)
{
    Pb__FormerImport **own = c->out.former;
    size_t own_count = c->out.n_former;
    c->out.former = NULL;
    c->out.n_former = 0;
    for (size_t i = 0; i < json_array_size(branches); i++)
        add_former_branch(c, value, json_array_get(branches, i));
    for (size_t i = 0; i < own_count; i++)
        ARENA_PUSH(c->arena, c->out.former, c->out.n_former, own[i]);
}

static const char *title_of(struct conversation *c, json_t *value)
{
    struct slice rest =
        slice_trim(slice_of(json_text(FIELD(value, "title", "name", "chat.title"))));
    struct slice line = { 0 };
    if (rest.len == 0)
        rest = slice_trim(slice_of(c->out.messages[0]->text));
    slice_split(&rest, '\n', &line);
    return arena_text(c->arena, slice_trim(utf8_prefix(line, TITLE_MAX)));
}

static void send_conversation(struct conversation *c, json_t *value)
{
    c->out.origin = c->out.marks[c->out.n_marks - 1];
    /* Without an id, a first message such as "Hello" does not tell one chat from another. */
    c->out.key = c->out.origin;
    if (id_of(value)[0] != '\0')
        c->out.key = c->out.marks[0];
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
    c->tally->answers += c->answers;
}

/* Some of ChatGPT's conversations have no place for messages at all. */
static void take_other(json_t *value, struct tally *tally)
{
    if (json_object_get(value, "title") != NULL && json_object_get(value, "create_time") != NULL) {
        tally->recognized++;
        tally->omitted[REASON(EMPTY_CONVERSATIONS)]++;
    } else {
        tally->omitted[REASON(ENTRIES_OF_AN_UNKNOWN_KIND)]++;
    }
    unknown_entry(value, tally);
}

static void take_branches(json_t *value, struct branches branches, struct tally *tally)
{
    struct arena arena = { 0 };
    struct conversation c = { .out = PB__IMPORTED__INIT, .arena = &arena, .tally = tally };
    add_messages(&c, value, branches.current);
    if (FIELD(value, "system_prompt", "chat.params.system", "options.promptPrefix") != NULL)
        tally->omitted[REASON(SYSTEM_OR_HIDDEN_MESSAGES)]++;
    if (c.unknown != NULL && c.answers == 0)
        unknown_message(c.unknown, tally);
    if (c.size > CONVERSATION_MAX) {
        tally->recognized++;
        tally->omitted[REASON(OVERSIZE_CONVERSATIONS)]++;
    } else if (c.out.n_messages > 0) {
        tally->recognized++;
        add_former_branches(&c, value, branches.others);
        send_conversation(&c, value);
    } else if (c.unknown != NULL) {
        tally->omitted[REASON(ENTRIES_OF_AN_UNKNOWN_KIND)]++;
    } else {
        tally->recognized++;
        tally->omitted[REASON(EMPTY_CONVERSATIONS)]++;
    }
    arena_free(&arena);
}

void conversation_take(json_t *value, struct tally *tally)
{
    struct branches branches = branches_find(value, tally);
    if (branches.current != NULL)
        take_branches(value, branches, tally);
    else
        take_other(value, tally);
    branches_free(&branches);
}
