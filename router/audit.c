#include "router/audit.h"

#include <string.h>
#include <time.h>

#include "schemas/audit_chain.h"

#define ARRAY(array) ((struct slice){ (const char *)(array), sizeof(array) })

enum { SECONDS_PER_MONTH = 30 * 86400 };

void json_put_text(json_t *object, const char *name, const char *text)
{
    json_object_set_new(object, name, json_string(text));
}

void json_put_number(json_t *object, const char *name, uint64_t number)
{
    json_object_set_new(object, name, json_integer((json_int_t)number));
}

void json_put_hex(json_t *object, const char *name, struct slice bytes)
{
    size_t size = 2 * bytes.len + 1;
    char *hex = xcalloc(size, 1);
    sodium_bin2hex(hex, size, (const uint8_t *)bytes.ptr, bytes.len);
    json_put_text(object, name, hex);
    free(hex);
}

void json_put_enum(json_t *object, const char *name, const ProtobufCEnumDescriptor *type,
                   int64_t value)
{
    struct arena arena = { 0 };
    json_put_text(object, name, codec_enum_name(type, value, '_', &arena));
    arena_free(&arena);
}

/* Takes over the reference. The caller frees the text. */
static char *serialize(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    if (text == NULL) /* all strings are valid UTF-8, so only memory can have run out */
        out_of_memory();
    json_decref(value);
    return text;
}

/* The chain gets only the hash. The salt is erased with the content, so that nobody can then test
 * a guess against that hash. */
static void store_content(struct router *router, uint64_t seq, json_t *content,
                          uint8_t hash[static AUDIT_HASH_BYTES])
{
    uint8_t salt[AUDIT_SALT_BYTES];
    randombytes_buf(salt, sizeof salt);
    char *text = serialize(content);
    audit_content_hash(ARRAY(salt), text, hash);
    store_run(router->store, "REPLACE INTO audit_content VALUES (?, ?, ?)", INT(seq),
              BLOB(ARRAY(salt)), TEXT(text));
    free(text);
}

/* The last record, which the next is chained to. */
struct tip {
    uint64_t seq;
    uint8_t hash[AUDIT_HASH_BYTES];
};

/* Signs the tip, and so all that is chained before it. */
static void store_head(struct router *router, const struct tip *tip)
{
    struct buf statement = { 0 };
    audit_head_statement(tip->seq, tip->hash, &statement);
    uint8_t signature[crypto_sign_BYTES];
    crypto_sign_detached(signature, NULL, (const uint8_t *)statement.ptr, statement.len,
                         router->log_secret_key);
    buf_free(&statement);
    store_run(router->store, "REPLACE INTO audit_head VALUES (1, ?, ?, ?)", INT(tip->seq),
              BLOB(ARRAY(tip->hash)), BLOB(ARRAY(signature)));
}

/* The new record becomes the tip. */
static void append(struct router *router, struct tip *tip, enum record_kind_id kind,
                   const char *conversation, json_t *facts, json_t *content)
{
    char *facts_text = serialize(facts);
    Pb__AuditRecord record = PB__AUDIT_RECORD__INIT;
    record.seq = tip->seq + 1;
    record.time = time(NULL);
    record.kind = record_kinds[kind].name;
    record.conversation = conversation;
    record.facts = facts_text;
    uint8_t content_hash[AUDIT_HASH_BYTES];
    if (content != NULL) {
        store_content(router, record.seq, content, content_hash);
        record.content_hash = bytes_of(content_hash, sizeof content_hash);
    }

    tip->seq = record.seq;
    audit_record_hash(tip->hash, &record, tip->hash);
    store_run(router->store, "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)", INT(record.seq),
              INT(record.time), TEXT(record.kind), TEXT(conversation), TEXT(facts_text),
              BLOB(slice_of_bytes(record.content_hash)), BLOB(ARRAY(tip->hash)));
    store_head(router, tip);
    free(facts_text);
}

/* Fills in whatever the log ends with. False unless that is the record that we signed. */
static bool find_tip(struct router *router, struct tip *tip)
{
    sqlite3_stmt *row = store_query(router->store,
                                    "SELECT seq, audit.hash, signature "
                                    "FROM audit LEFT JOIN audit_head USING (seq) "
                                    "ORDER BY seq DESC LIMIT 1",
                                    NO_VALUES);
    if (!store_next(router->store, row))
        return false;
    struct slice hash = column_slice(row, 1);
    struct slice signature = column_slice(row, 2);
    tip->seq = column_number(row, 0);
    if (hash.len == sizeof tip->hash)
        memcpy(tip->hash, hash.ptr, hash.len);

    Pb__AuditHead head = PB__AUDIT_HEAD__INIT;
    head.seq = tip->seq;
    head.hash = bytes_of(hash.ptr, hash.len);
    head.signature = bytes_of(signature.ptr, signature.len);
    return audit_head_signed(&head, router->installation);
}

void audit_append(struct router *router, enum record_kind_id kind, const char *conversation,
                  json_t *facts, json_t *content)
{
    struct tip tip = { 0 };
    if (!find_tip(router, &tip)) {
        /* Someone has cut or changed the log. Our next signature would make it look whole again,
         * so we first add a record that says what we found. */
        json_t *damage = json_object();
        json_put_text(damage, "reason", "The log did not end with its signed head.");
        append(router, &tip, RECORD_DAMAGE, "", damage, NULL);
    }
    append(router, &tip, kind, conversation, facts, content);
}

void audit_begin(struct router *router)
{
    if (!store_is_new(router->store))
        return;
    json_t *facts = json_object();
    json_put_hex(facts, "installation", ARRAY(router->installation));
    json_put_hex(facts, "person_key", ARRAY(router->person_sign_key));
    struct tip none = { 0 };
    append(router, &none, RECORD_CREATED, "", facts, NULL);
}

uint64_t audit_monthly_bits(struct router *router)
{
    sqlite3_stmt *sum = store_query(router->store,
                                    "SELECT sum(json_extract(facts, '$.bits')) FROM audit "
                                    "WHERE kind IN ('approve', 'watch', 'link', 'recovered') "
                                    "AND time > ?",
                                    INT(time(NULL) - SECONDS_PER_MONTH));
    return store_number(router->store, sum);
}

/* Beside the usual record, which programs may count on. */
static void record_synced(struct router *router, const Pb__Note *note, enum record_kind_id kind)
{
    json_t *facts = json_object();
    json_put_text(facts, "of", record_kinds[kind].name);
    json_t *content = json_object();
    json_put_text(content, "path", note->path);
    if (note->text[0] != '\0')
        json_put_text(content, "text", note->text);
    audit_append(router, RECORD_SYNCED, note->conversation, facts, content);
}

bool audit_note(struct call *call, struct error *err)
{
    static const enum record_kind_id kinds[] = {
        [PB__NOTE__KIND__SAVE] = RECORD_SAVE,
        [PB__NOTE__KIND__EXPORT] = RECORD_EXPORT,
        [PB__NOTE__KIND__AUDIT_EXPORT] = RECORD_AUDIT_EXPORT,
        [PB__NOTE__KIND__BACKUP] = RECORD_BACKUP,
    };
    const Pb__Note *note = call->request->note;
    json_t *content = json_object();
    json_put_text(content, "path", note->path);
    json_put_text(content, "digest", note->digest);
    audit_append(call->router, kinds[note->kind], note->conversation, json_object(), content);
    if (note->synced)
        record_synced(call->router, note, kinds[note->kind]);
    return reply_commit(call, REPLY_DONE, err);
}
