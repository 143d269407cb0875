#include "tui/admin/audit/log.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/history.h"
#include "base/paths.h"
#include "base/utf8.h"

enum { PAGE_RECORDS = 2000, BUSY_MS = 10000 };
/* Later migrations change nothing that is read here, so checking such a log need not start the
 * router, which would migrate it. */
enum { OLDEST_READ_AS_IS = 3 };

bool log_failed(sqlite3 *log, struct error *err)
{
    return fail_with(err, ERR_STORE,
                     "The audit log cannot be read: its database is damaged, was tampered with, or "
                     "is on a failing disk. Restore it from a backup.",
                     "%s", sqlite3_errmsg(log));
}

/* -1 if the database cannot be read. */
static int version_of(sqlite3 *log)
{
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(log, "PRAGMA user_version", -1, &row, NULL);
    int version = -1;
    if (sqlite3_step(row) == SQLITE_ROW)
        version = sqlite3_column_int(row, 0);
    sqlite3_finalize(row);
    return version;
}

/* Gives the database's version. Every byte of the path is escaped, so none can add an option. */
static int open_with(sqlite3 **log, const char *path, const char *options, struct arena *arena)
{
    struct buf uri = { 0 };
    for (const char *at = path; *at != '\0'; at++)
        buf_printf(&uri, "%%%02x", (unsigned char)*at);
    sqlite3_open_v2(arena_printf(arena, "file:%s?%s", buf_text(&uri), options), log,
                    SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    buf_free(&uri);
    if (*log == NULL)
        out_of_memory();
    sqlite3_db_config(*log, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(*log, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_busy_timeout(*log, BUSY_MS);
    sqlite3_exec(*log, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL); /* audit may make no file */
    return version_of(*log);
}

/* Whether changes wait in SQLite's write-ahead file. */
static bool has_pending_writes(const char *path, struct arena *arena)
{
    return file_has_bytes(arena_printf(arena, "%s-wal", path));
}

bool log_open_file(sqlite3 **log, const char *path, struct error *err)
{
    struct arena arena = { 0 };
    int version = open_with(log, path, "mode=ro", &arena);
    /* On a full or read-only disk SQLite cannot make its side files. Then nobody is writing. */
    if (version < 0 && !has_pending_writes(path, &arena)) {
        sqlite3_close(*log);
        version = open_with(log, path, "immutable=1", &arena);
    }
    arena_free(&arena);
    if (version > AIRLOCK_SCHEMA)
        return fail(err, ERR_STORE,
                    "A newer version of Airlock wrote this database. Install that version; "
                    "nothing was changed.");
    if (version < 0)
        return log_failed(*log, err);
    return true;
}

bool log_open(sqlite3 **log, struct client *client, struct error *err)
{
    const char *path = path_in(PLACE_STATE, DATABASE_NAME);
    *log = NULL;
    /* Connecting starts the router, which makes the database or migrates it. */
    if (!file_has_bytes(path) && !client_connect(client, err))
        return false;
    if (!file_has_bytes(path)) /* it went while the router ran */
        return history_is_lost(err);
    if (!log_open_file(log, path, err))
        return false;
    if (version_of(*log) < OLDEST_READ_AS_IS)
        return client_connect(client, err);
    return true;
}

void log_freeze(sqlite3 *log)
{
    sqlite3_exec(log, "SAVEPOINT frozen", NULL, NULL, NULL);
}

void log_thaw(sqlite3 *log)
{
    sqlite3_exec(log, "RELEASE frozen", NULL, NULL, NULL);
}

static ProtobufCBinaryData bytes_at(sqlite3_stmt *row, int column, struct arena *arena)
{
    const void *bytes = sqlite3_column_blob(row, column);
    if (bytes == NULL)
        return bytes_of("", 0);
    size_t len = (size_t)sqlite3_column_bytes(row, column);
    return bytes_of(arena_text(arena, (struct slice){ bytes, len }), len);
}

/* The router writes only UTF-8, so mending changes no record but one that was tampered with. */
static const char *text_at(sqlite3_stmt *row, int column, struct arena *arena)
{
    return utf8_repaired(arena, slice_of_bytes(bytes_at(row, column, arena)));
}

static Pb__AuditRecord *record_at(sqlite3_stmt *row, struct arena *arena)
{
    Pb__AuditRecord *record = codec_new(&pb__audit_record__descriptor, arena);
    record->seq = (uint64_t)sqlite3_column_int64(row, 0);
    record->time = sqlite3_column_int64(row, 1);
    record->kind = text_at(row, 2, arena);
    record->conversation = text_at(row, 3, arena);
    record->facts = text_at(row, 4, arena);
    record->hash = bytes_at(row, 5, arena);
    record->content_hash = bytes_at(row, 6, arena);
    if (record->content_hash.len > 0) {
        record->salt = bytes_at(row, 7, arena);
        record->content = text_at(row, 8, arena);
    }
    return record;
}

bool log_filtered(const struct log_filter *filter)
{
    return filter->since || filter->until || filter->before || filter->kinds ||
           filter->conversation;
}

static sqlite3_stmt *select_records(sqlite3 *log, const struct log_filter *filter)
{
    sqlite3_str *sql = sqlite3_str_new(log);
    sqlite3_str_appendall(sql, "SELECT audit.seq, time, kind, conversation, facts, hash, "
                               "content_hash, salt, content FROM audit");
    /* Private content is looked up only for the records that say they have some. */
    sqlite3_str_appendall(sql,
                          " LEFT JOIN audit_content"
                          " ON audit_content.seq = iif(length(content_hash), audit.seq, NULL)");
    uint64_t before = filter->before != 0 ? filter->before : INT64_MAX;
    sqlite3_str_appendf(sql, " WHERE audit.seq > %llu AND audit.seq < %llu", filter->after, before);
    if (filter->since != 0)
        sqlite3_str_appendf(sql, " AND time >= %lld", filter->since);
    if (filter->until != 0)
        sqlite3_str_appendf(sql, " AND time < %lld", filter->until);
    if (filter->kinds != NULL)
        sqlite3_str_appendf(sql, " AND instr(',%q,', ',' || kind || ',')", filter->kinds);
    /* A plus before a column keeps SQLite from using its index. */
    if (filter->conversation != NULL)
        sqlite3_str_appendf(sql, " AND %sconversation = %Q", filter->by_index ? "" : "+",
                            filter->conversation);
    if (filter->draft != NULL)
        sqlite3_str_appendf(sql, " AND instr(facts, '\"draft\":\"%q\"')", filter->draft);
    sqlite3_str_appendf(sql, " ORDER BY audit.seq %s", filter->newest_first ? "DESC" : "");
    char *text = sqlite3_str_finish(sql);
    sqlite3_stmt *rows = NULL;
    sqlite3_prepare_v2(log, text, -1, &rows, NULL);
    sqlite3_free(text);
    return rows;
}

bool log_page(sqlite3 *log, struct log_filter filter, struct log_page *out, struct arena *arena,
              struct error *err)
{
    size_t most = PAGE_RECORDS;
    if (filter.limit > 0 && filter.limit < most)
        most = filter.limit;
    size_t full = arena->used + 4 * MIB; /* long records make a short page */
    *out = (struct log_page){ 0 };
    sqlite3_stmt *rows = select_records(log, &filter);
    if (rows == NULL)
        return log_failed(log, err);
    bool ok = true;
    while (ok && out->count < most && arena->used < full) {
        int step = sqlite3_step(rows);
        if (step == SQLITE_DONE)
            break;
        if (step == SQLITE_ROW)
            ARENA_PUSH(arena, out->records, out->count, record_at(rows, arena));
        else
            ok = log_failed(log, err);
    }
    sqlite3_finalize(rows);
    return ok;
}

const Pb__AuditRecord *log_record(sqlite3 *log, uint64_t seq, struct arena *arena,
                                  struct error *err)
{
    struct log_filter only_it = { .after = seq - 1, .before = seq + 1 };
    struct log_page page;
    if (!log_page(log, only_it, &page, arena, err))
        return NULL;
    if (page.count == 0) {
        error_set(err, ERR_NOT_FOUND, "There is no such record. See them with: airlock audit list",
                  "");
        return NULL;
    }
    return page.records[0];
}

/* Narrows the filter to what comes after this page. False if there is no more to read. */
static bool turn_page(struct log_filter *filter, const struct log_page *page)
{
    if (page->count == 0 || page->count == filter->limit)
        return false;
    if (filter->limit > 0)
        filter->limit -= page->count;
    uint64_t last = page->records[page->count - 1]->seq;
    if (filter->newest_first)
        filter->before = last;
    else
        filter->after = last;
    return true;
}

bool log_each(sqlite3 *log, struct log_filter filter, log_visitor *visit, void *context,
              struct error *err)
{
    bool ok = true;
    bool more = true;
    while (ok && more) {
        struct arena arena = { 0 };
        struct log_page page;
        /* The records before any damage are visited too. */
        ok = log_page(log, filter, &page, &arena, err);
        for (size_t i = 0; more && i < page.count; i++)
            more = visit(context, page.records[i]);
        if (more)
            more = turn_page(&filter, &page);
        arena_free(&arena);
    }
    return ok;
}

Pb__AuditHead log_head(sqlite3 *log, struct arena *arena)
{
    Pb__AuditHead head = PB__AUDIT_HEAD__INIT;
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(log, "SELECT seq, hash, signature FROM audit_head", -1, &row, NULL);
    if (sqlite3_step(row) == SQLITE_ROW) {
        head.seq = (uint64_t)sqlite3_column_int64(row, 0);
        head.hash = bytes_at(row, 1, arena);
        head.signature = bytes_at(row, 2, arena);
    }
    sqlite3_finalize(row);
    return head;
}

const char *log_lookup(sqlite3 *log, struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *sql = sqlite3_vmprintf(format, args);
    va_end(args);
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(log, sql, -1, &row, NULL);
    const char *text = "";
    if (sqlite3_step(row) == SQLITE_ROW)
        text = text_at(row, 0, arena);
    sqlite3_finalize(row);
    sqlite3_free(sql);
    return text;
}

const char *field_text(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

int64_t field_number(const json_t *object, const char *name)
{
    json_int_t number = json_integer_value(json_object_get(object, name));
    if (number < 0 || number > UINT32_MAX)
        return 0; /* so that no sum overflows */
    return number;
}

const char *hex_of(ProtobufCBinaryData bytes, struct arena *arena)
{
    size_t size = 2 * bytes.len + 1;
    return sodium_bin2hex(arena_alloc(arena, size), size,
                          (const uint8_t *)slice_of_bytes(bytes).ptr, bytes.len);
}

/* sodium_hex2bin() takes constant time, which is longer than hashing the whole record. */
bool hex_read(struct slice hex, uint8_t *out, size_t size)
{
    /* Each digit's value plus IS_DIGIT, so that any other byte is 0. */
    enum { IS_DIGIT = 16 };
    static const uint8_t digits[256] = { ['0'] = 16, 17, 18,         19, 20, 21, 22, 23,
                                         24,         25, ['a'] = 26, 27, 28, 29, 30, 31 };
    if (hex.len != 2 * size)
        return false;
    for (size_t i = 0; i < size; i++) {
        int high = digits[(uint8_t)hex.ptr[2 * i]] - IS_DIGIT;
        int low = digits[(uint8_t)hex.ptr[2 * i + 1]] - IS_DIGIT;
        if (high < 0 || low < 0)
            return false;
        out[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}
