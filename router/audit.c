#include "router/audit.h"

#include <string.h>
#include <time.h>

#include "schemas/audit_chain.h"

#define ARRAY(array) ((struct slice){ (const char *)(array), sizeof(array) })

json_t *json_hex(struct slice bytes)
{
    char *hex = xcalloc(2 * bytes.len + 1, 1);
    json_t *text =
        json_string(sodium_bin2hex(hex, 2 * bytes.len + 1, (const uint8_t *)bytes.ptr, bytes.len));
    free(hex);
    return text;
}

static char *serialize(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    if (text == NULL) /* all strings are valid UTF-8, so only memory can have run out */
        out_of_memory();
    json_decref(value);
    return text;
}

static void store_content(struct router *router, uint64_t seq, json_t *content,
                          uint8_t hash[static AUDIT_HASH_BYTES])
{
    uint8_t salt[AUDIT_SALT_BYTES];
    char *text = serialize(content);
    randombytes_buf(salt, sizeof salt);
    audit_content_hash(ARRAY(salt), text, hash);
    store_run(router->store, "REPLACE INTO audit_content VALUES (?, ?, ?)", INT(seq),
              BLOB(ARRAY(salt)), TEXT(text));
    free(text);
}

static void store_head(struct router *router, uint64_t seq,
                       const uint8_t hash[static AUDIT_HASH_BYTES])
{
    uint8_t signature[crypto_sign_BYTES];
    struct buf statement = { 0 };
    audit_head_statement(seq, hash, &statement);
    crypto_sign_detached(signature, NULL, (const uint8_t *)statement.ptr, statement.len,
                         router->log_secret_key);
    buf_free(&statement);
    store_run(router->store, "REPLACE INTO audit_head VALUES (1, ?, ?, ?)", INT(seq),
              BLOB(((struct slice){ (const char *)hash, AUDIT_HASH_BYTES })),
              BLOB(ARRAY(signature)));
}

/* The last record, which the next is chained to. */
struct tip {
    uint64_t seq;
    uint8_t hash[AUDIT_HASH_BYTES];
};

static void append(struct router *router, struct tip *tip, const char *kind,
                   const char *conversation, json_t *facts, json_t *content)
{
    uint8_t content_hash[AUDIT_HASH_BYTES];
    char *facts_text = serialize(facts);
    Pb__AuditRecord record = PB__AUDIT_RECORD__INIT;
    record.seq = ++tip->seq;
    record.time = time(NULL);
    record.kind = kind;
    record.conversation = conversation;
    record.facts = facts_text;
    if (content != NULL) {
        store_content(router, record.seq, content, content_hash);
        record.content_hash = bytes_of(content_hash, sizeof content_hash);
    }
    audit_record_hash(tip->hash, &record, tip->hash);
    store_run(router->store, "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)", INT(record.seq),
              INT(record.time), TEXT(kind), TEXT(conversation), TEXT(facts_text),
              BLOB(slice_of_bytes(record.content_hash)), BLOB(ARRAY(tip->hash)));
    store_head(router, record.seq, tip->hash);
    free(facts_text);
}

/* False unless the last record is the one that we signed. */
static bool find_tip(struct router *router, struct tip *tip)
{
    sqlite3_stmt *row = store_query(router->store,
                                    "SELECT seq, audit.hash, signature FROM audit LEFT JOIN "
                                    "audit_head USING (seq) ORDER BY seq DESC LIMIT 1",
                                    NO_VALUES);
    if (!store_next(router->store, row))
        return false;
    struct slice hash = column_slice(row, 1), signature = column_slice(row, 2);
    Pb__AuditHead head = PB__AUDIT_HEAD__INIT;
    head.seq = tip->seq = (uint64_t)sqlite3_column_int64(row, 0);
    head.hash = bytes_of(hash.ptr, hash.len);
    head.signature = bytes_of(signature.ptr, signature.len);
    memcpy(tip->hash, hash.ptr, hash.len == sizeof tip->hash ? hash.len : 0);
    return audit_head_signed(&head, router->installation);
}

void audit_append(struct router *router, const char *kind, const char *conversation, json_t *facts,
                  json_t *content)
{
    struct tip tip = { 0 };
    /* A new signature would make a log that was cut look whole, so it covers a lasting mark. */
    if (!find_tip(router, &tip))
        append(router, &tip, "damage", "",
               json_pack("{ss}", "reason", "The log did not end with its signed head."), NULL);
    append(router, &tip, kind, conversation, facts, content);
}

void audit_begin(struct router *router)
{
    if (store_is_new(router->store))
        append(router, &(struct tip){ 0 }, "created", "",
               json_pack("{so so}", "installation", json_hex(ARRAY(router->installation)),
                         "person_key", json_hex(ARRAY(router->person_sign_key))),
               NULL);
}

uint64_t audit_monthly_bits(struct router *router)
{
    sqlite3_stmt *sum = store_query(router->store,
                                    "SELECT sum(json_extract(facts, '$.bits')) FROM audit "
                                    "WHERE kind = 'approve' AND time > ?",
                                    INT(time(NULL) - 30 * 86400));
    return store_next(router->store, sum) ? (uint64_t)sqlite3_column_int64(sum, 0) : 0;
}

bool audit_note(struct call *call, struct error *err)
{
    const Pb__Note *note = call->request->note;
    audit_append(call->router,
                 codec_enum_name(&pb__note__kind__descriptor, (int)note->kind, '_', &call->arena),
                 note->conversation, json_object(),
                 json_pack("{ss ss}", "path", note->path, "digest", note->digest));
    return reply_commit(call, REPLY_DONE, err);
}
