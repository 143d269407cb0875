/* Handing pages of the log to the person, whose own program checks and searches them. */
#include "router/audit.h"

#define SELECT_RECORDS                                                                             \
    "SELECT seq, time, kind, conversation, facts, content_hash, hash, salt, content "              \
    "FROM audit LEFT JOIN audit_content USING (seq) WHERE seq > ? AND seq < ? "

static ProtobufCBinaryData column_bytes(sqlite3_stmt *row, int column, struct arena *arena)
{
    struct slice bytes = column_slice(row, column);
    return bytes_of(arena_copy(arena, bytes.ptr, bytes.len), bytes.len);
}

static Pb__AuditRecord *read_record(sqlite3_stmt *row, struct arena *arena)
{
    Pb__AuditRecord *record = codec_new(&pb__audit_record__descriptor, arena);
    record->seq = (uint64_t)sqlite3_column_int64(row, 0);
    record->time = sqlite3_column_int64(row, 1);
    record->kind = column_text(row, 2, arena);
    record->conversation = column_text(row, 3, arena);
    record->facts = column_text(row, 4, arena);
    record->content_hash = column_bytes(row, 5, arena);
    record->hash = column_bytes(row, 6, arena);
    record->salt = column_bytes(row, 7, arena);
    record->content = column_text(row, 8, arena);
    return record;
}

static Pb__AuditHead *read_head(struct store *store, struct arena *arena)
{
    Pb__AuditHead *head = codec_new(&pb__audit_head__descriptor, arena);
    sqlite3_stmt *row =
        store_query(store, "SELECT seq, hash, signature FROM audit_head", NO_VALUES);
    if (store_next(store, row)) {
        head->seq = (uint64_t)sqlite3_column_int64(row, 0);
        head->hash = column_bytes(row, 1, arena);
        head->signature = column_bytes(row, 2, arena);
    }
    return head;
}

bool audit_read(struct call *call, struct error *err)
{
    const Pb__ReadAudit *wanted = call->request->read_audit;
    struct store *store = call->router->store;
    struct value after = INT(wanted->after);
    struct value before = INT(wanted->before ? wanted->before : INT64_MAX);
    sqlite3_stmt *rows = wanted->newest_first
                             ? store_query(store, SELECT_RECORDS "ORDER BY seq DESC", after, before)
                             : store_query(store, SELECT_RECORDS "ORDER BY seq", after, before);
    Pb__AuditPage page = PB__AUDIT_PAGE__INIT;
    while ((wanted->limit == 0 || page.n_records < wanted->limit) &&
           call->arena.used < PAGE_BYTES && store_next(store, rows))
        ARENA_PUSH(&call->arena, page.records, page.n_records, read_record(rows, &call->arena));
    page.head = read_head(store, &call->arena);
    return reply_commit(call, REPLY(AUDIT, audit, &page), err);
}
