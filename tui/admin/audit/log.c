#include "tui/admin/audit/log.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    int version = sqlite3_step(row) == SQLITE_ROW ? sqlite3_column_int(row, 0) : -1;
    sqlite3_finalize(row);
    return version;
}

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

bool log_open_file(sqlite3 **log, const char *path, struct error *err)
{
    struct arena arena = { 0 };
    struct stat wal;
    int version = open_with(log, path, "mode=ro", &arena);
    /* On a full or read-only disk SQLite cannot make its side files. Then nobody is writing. */
    if (version < 0 && (stat(arena_printf(&arena, "%s-wal", path), &wal) != 0 || !wal.st_size)) {
        sqlite3_close(*log);
        version = open_with(log, path, "immutable=1", &arena);
    }
    arena_free(&arena);
    if (version > AIRLOCK_SCHEMA)
        return fail(err, ERR_STORE,
                    "A newer version of Airlock wrote this database. Install that version; "
                    "nothing was changed.");
    return version >= 0 || log_failed(*log, err);
}

bool log_open(sqlite3 **log, struct client *client, struct error *err)
{
    const char *path = path_in(PLACE_STATE, DATABASE_NAME);
    struct stat found;
    *log = NULL;
    if (stat(path, &found) != 0 && !client_connect(client, err))
        return false;
    return log_open_file(log, path, err) &&
           (version_of(*log) >= OLDEST_READ_AS_IS || client_connect(client, err));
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
    size_t len = bytes ? (size_t)sqlite3_column_bytes(row, column) : 0;
    return bytes_of(len > 0 ? arena_text(arena, (struct slice){ bytes, len }) : "", len);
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
    sqlite3_str_appendf(sql,
                        "SELECT audit.seq, time, kind, conversation, facts, hash, content_hash, "
                        "salt, content FROM audit LEFT JOIN audit_content ON audit_content.seq = "
                        "iif(length(content_hash), audit.seq, NULL) "
                        "WHERE audit.seq > %llu AND audit.seq < %llu",
                        filter->after, filter->before ? filter->before : INT64_MAX);
    if (filter->since != 0)
        sqlite3_str_appendf(sql, " AND time >= %lld", filter->since);
    if (filter->until != 0)
        sqlite3_str_appendf(sql, " AND time < %lld", filter->until);
    if (filter->kinds != NULL)
        sqlite3_str_appendf(sql, " AND instr(',%q,', ',' || kind || ',')", filter->kinds);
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
    size_t most = filter.limit > 0 && filter.limit < PAGE_RECORDS ? filter.limit : PAGE_RECORDS;
    size_t full = arena->used + 4 * MIB;
    sqlite3_stmt *rows = select_records(log, &filter);
    int step = rows ? SQLITE_ROW : SQLITE_ERROR;
    *out = (struct log_page){ 0 };
    while (step == SQLITE_ROW && out->count < most && arena->used < full)
        if ((step = sqlite3_step(rows)) == SQLITE_ROW)
            ARENA_PUSH(arena, out->records, out->count, record_at(rows, arena));
    bool ok = step == SQLITE_ROW || step == SQLITE_DONE || log_failed(log, err);
    sqlite3_finalize(rows);
    return ok;
}

const Pb__AuditRecord *log_record(sqlite3 *log, uint64_t seq, struct arena *arena,
                                  struct error *err)
{
    struct log_page page;
    if (!log_page(log, (struct log_filter){ .after = seq - 1, .before = seq + 1 }, &page, arena,
                  err))
        return NULL;
    if (page.count == 0)
        error_set(err, ERR_NOT_FOUND, "There is no such record. See them with: airlock audit list",
                  "");
    return page.count > 0 ? page.records[0] : NULL;
}

bool log_each(sqlite3 *log, struct log_filter filter, log_visitor *visit, void *context,
              struct error *err)
{
    bool ok = true;
    for (bool more = true; ok && more;) {
        struct arena arena = { 0 };
        struct log_page page;
        ok = log_page(log, filter, &page, &arena, err);
        more = page.count > 0 && page.count != filter.limit;
        filter.limit -= filter.limit > 0 ? page.count : 0;
        for (size_t i = 0; i < page.count; i++) {
            *(filter.newest_first ? &filter.before : &filter.after) = page.records[i]->seq;
            if (!visit(context, page.records[i])) {
                more = false;
                break;
            }
        }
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
    const char *text = sqlite3_step(row) == SQLITE_ROW ? text_at(row, 0, arena) : "";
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
    return number >= 0 && number <= UINT32_MAX ? number : 0; /* so that no sum overflows */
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
    static const uint8_t digits[256] = { ['0'] = 16, 17, 18,         19, 20, 21, 22, 23,
                                         24,         25, ['a'] = 26, 27, 28, 29, 30, 31 };
    unsigned valid = hex.len == 2 * size ? 16 : 0;
    for (size_t i = 0; valid && i < size; i++) {
        unsigned high = digits[(uint8_t)hex.ptr[2 * i]], low = digits[(uint8_t)hex.ptr[2 * i + 1]];
        valid &= high & low;
        out[i] = (uint8_t)(high << 4 | (low & 15));
    }
    return valid != 0;
}
