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
    store_run(router->store, "INSERT INTO audit_content VALUES (?, ?, ?)", INT(seq),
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

void audit_append(struct router *router, const char *kind, const char *conversation, json_t *facts,
                  json_t *content)
{
    uint8_t hash[AUDIT_HASH_BYTES] = { 0 }, content_hash[AUDIT_HASH_BYTES];
    char *facts_text = serialize(facts);
    Pb__AuditRecord record = PB__AUDIT_RECORD__INIT;
    sqlite3_stmt *head = store_query(router->store, "SELECT seq, hash FROM audit_head", NO_VALUES);
    if (store_next(router->store, head) && column_slice(head, 1).len == sizeof hash) {
        record.seq = (uint64_t)sqlite3_column_int64(head, 0);
        memcpy(hash, column_slice(head, 1).ptr, sizeof hash);
    }
    record.seq++;
    record.time = time(NULL);
    record.kind = kind;
    record.conversation = conversation;
    record.facts = facts_text;
    if (content != NULL) {
        store_content(router, record.seq, content, content_hash);
        record.content_hash = bytes_of(content_hash, sizeof content_hash);
    }
    audit_record_hash(hash, &record, hash);
    store_run(router->store, "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)", INT(record.seq),
              INT(record.time), TEXT(kind), TEXT(conversation), TEXT(facts_text),
              BLOB(slice_of_bytes(record.content_hash)), BLOB(ARRAY(hash)));
    store_head(router, record.seq, hash);
    free(facts_text);
}

void audit_begin(struct router *router)
{
    sqlite3_stmt *any = store_query(
        router->store, "SELECT 1 FROM audit UNION ALL SELECT 1 FROM audit_head LIMIT 1", NO_VALUES);
    if (!store_next(router->store, any))
        audit_append(router, "created", "",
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
                 codec_enum_name(&pb__note__kind__descriptor, note->kind, '_', &call->arena),
                 note->conversation, json_object(),
                 json_pack("{ss ss}", "path", note->path, "digest", note->digest));
    return reply_commit(call, REPLY_DONE, err);
}
