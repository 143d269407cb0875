#include "tui/admin/backup/log_writer.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void note_failure(struct log_writer *writer)
{
    if (!writer->failed)
        error_set(&writer->failure, ERR_STORE,
                  "The record of what was sent could not be carried over, so nothing was changed. "
                  "Check that the disk has room, or use another backup.",
                  sqlite3_errmsg(writer->db));
    writer->failed = true;
}

/* Takes the first step, and frees the statement. True if that gave a row. */
static bool step_once(struct log_writer *writer, sqlite3_stmt *statement)
{
    int result = SQLITE_ERROR;
    if (statement != NULL && !writer->failed)
        result = sqlite3_step(statement);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        note_failure(writer);
    sqlite3_finalize(statement);
    return result == SQLITE_ROW;
}

/* NULL on failure, which may still be bound and stepped. */
static sqlite3_stmt *prepare(struct log_writer *writer, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(writer->db, sql, -1, &statement, NULL);
    return statement;
}

static bool run_formatted(struct log_writer *writer, const char *format, va_list args)
{
    char *sql = sqlite3_vmprintf(format, args);
    if (sql == NULL)
        out_of_memory();
    bool found = step_once(writer, prepare(writer, sql));
    sqlite3_free(sql);
    return found;
}

void writer_run(struct log_writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    run_formatted(writer, format, args);
    va_end(args);
}

bool writer_finds(struct log_writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    bool found = run_formatted(writer, format, args);
    va_end(args);
    return found;
}

static void bind_bytes(sqlite3_stmt *statement, int at, ProtobufCBinaryData bytes)
{
    if (bytes.len == 0)
        sqlite3_bind_zeroblob(statement, at, 0); /* and not NULL */
    else
        sqlite3_bind_blob64(statement, at, bytes.data, bytes.len, SQLITE_STATIC);
}

static void end_at(struct log_writer *writer, const Pb__AuditRecord *record)
{
    writer->seq = record->seq;
    if (record->hash.len == sizeof writer->hash)
        memcpy(writer->hash, record->hash.data, sizeof writer->hash);
}

void writer_find_end(struct log_writer *writer)
{
    struct arena arena = { 0 };
    struct log_page last;
    struct error err;
    writer->seq = 0;
    memset(writer->hash, 0, sizeof writer->hash);
    if (!log_page(writer->db, (struct log_filter){ .limit = 1, .newest_first = true }, &last,
                  &arena, &err))
        note_failure(writer);
    else if (last.count > 0)
        end_at(writer, last.records[0]);
    arena_free(&arena);
}

bool writer_ends_at(const struct log_writer *writer, const Pb__AuditHead *head,
                    const uint8_t installation[static KEY_BYTES])
{
    if (head->seq != writer->seq || !audit_head_signed(head, installation))
        return false;
    return memcmp(head->hash.data, writer->hash, sizeof writer->hash) == 0;
}

void writer_copy(struct log_writer *writer, const Pb__AuditRecord *record)
{
    sqlite3_stmt *insert = prepare(writer, "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)");
    sqlite3_bind_int64(insert, 1, (int64_t)record->seq);
    sqlite3_bind_int64(insert, 2, record->time);
    sqlite3_bind_text(insert, 3, record->kind, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 4, record->conversation, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 5, record->facts, -1, SQLITE_STATIC);
    bind_bytes(insert, 6, record->content_hash);
    bind_bytes(insert, 7, record->hash);
    step_once(writer, insert);
    end_at(writer, record);
    if (record->content[0] == '\0')
        return;
    insert = prepare(writer, "REPLACE INTO audit_content VALUES (?, ?, ?)");
    sqlite3_bind_int64(insert, 1, (int64_t)record->seq);
    bind_bytes(insert, 2, record->salt);
    sqlite3_bind_text(insert, 3, record->content, -1, SQLITE_STATIC);
    step_once(writer, insert);
}

void writer_append(struct log_writer *writer, enum record_kind_id kind, int64_t time,
                   const char *conversation, json_t *facts)
{
    char *facts_text = json_dumps(facts, JSON_COMPACT);
    if (facts_text == NULL)
        out_of_memory();
    Pb__AuditRecord record = PB__AUDIT_RECORD__INIT;
    record.seq = writer->seq + 1;
    record.time = time;
    record.kind = record_kinds[kind].name;
    record.conversation = conversation;
    record.facts = facts_text;
    uint8_t hash[AUDIT_HASH_BYTES];
    audit_record_hash(writer->hash, &record, hash);
    record.hash = bytes_of(hash, sizeof hash);
    writer_copy(writer, &record);
    free(facts_text);
    json_decref(facts);
}

static bool sign_end(const struct log_writer *writer, const char *state,
                     uint8_t signature[static crypto_sign_BYTES], struct error *err)
{
    uint8_t seed[KEY_BYTES];
    if (!key_load_from(state, "router/sign", seed, err))
        return false;
    uint8_t public_key[KEY_BYTES], secret_key[crypto_sign_SECRETKEYBYTES];
    crypto_sign_seed_keypair(public_key, secret_key, seed);
    struct buf statement = { 0 };
    audit_head_statement(writer->seq, writer->hash, &statement);
    crypto_sign_detached(signature, NULL, (const uint8_t *)statement.ptr, statement.len,
                         secret_key);
    buf_free(&statement);
    sodium_memzero(seed, sizeof seed);
    sodium_memzero(secret_key, sizeof secret_key);
    return true;
}

void writer_sign(struct log_writer *writer, const char *state)
{
    uint8_t signature[crypto_sign_BYTES];
    if (writer->failed)
        return;
    if (!sign_end(writer, state, signature, &writer->failure)) {
        writer->failed = true;
        return;
    }
    sqlite3_stmt *insert = prepare(writer, "REPLACE INTO audit_head VALUES (1, ?, ?, ?)");
    sqlite3_bind_int64(insert, 1, (int64_t)writer->seq);
    bind_bytes(insert, 2, bytes_of(writer->hash, sizeof writer->hash));
    bind_bytes(insert, 3, bytes_of(signature, sizeof signature));
    step_once(writer, insert);
}
