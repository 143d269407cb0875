#include "agents/inside/index/database.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/words.h"
#include "base/utf8.h"
#include "ipc/index_snapshot.h"

struct reader {
    void (*read)(struct database *index, void *context);
    void *context;
};

static bool read_snapshot(sqlite3 *db, void *context)
{
    const struct reader *reader = context;
    struct database index = { .db = db };
    if (!words_register(db))
        return false;
    reader->read(&index, reader->context);
    database_release(&index);
    return index.status == SQLITE_OK;
}

bool database_read(void (*read)(struct database *index, void *context), void *context)
{
    return index_snapshot_read(INDEX_FOLDER, read_snapshot, &(struct reader){ read, context });
}

void database_release(struct database *database)
{
    for (size_t i = 0; i < database->query_count; i++)
        sqlite3_finalize(database->queries[i]);
    free((void *)database->queries);
    database->queries = NULL;
    database->query_count = 0;
}

void database_run(struct database *database, const char *sql)
{
    for (size_t i = 0; i < database->query_count; i++)
        sqlite3_reset(database->queries[i]);
    if (database->status == SQLITE_OK)
        database->status = sqlite3_exec(database->db, sql, NULL, NULL, NULL);
}

static sqlite3_stmt *prepare(struct database *database, const char *sql)
{
    for (size_t i = database->query_count; i > 0; i--)
        if (strcmp(sqlite3_sql(database->queries[i - 1]), sql) == 0)
            return database->queries[i - 1];
    sqlite3_stmt *query = NULL;
    database->status = sqlite3_prepare_v2(database->db, sql, -1, &query, NULL);
    if (query == NULL)
        return NULL;
    size_t count = database->query_count + 1;
    database->queries = xreallocarray((void *)database->queries, count, sizeof(void *));
    database->queries[count - 1] = query;
    database->query_count = count;
    return query;
}

static int bind_next(sqlite3_stmt *query, int place, char type, va_list *values)
{
    if (type == 'i')
        return sqlite3_bind_int64(query, place, va_arg(*values, int64_t));
    if (type == 't')
        return sqlite3_bind_text(query, place, va_arg(*values, const char *), -1, SQLITE_STATIC);
    struct slice bytes = va_arg(*values, struct slice);
    if (bytes.ptr == NULL) /* SQLite would take that for NULL */
        bytes = slice_of("");
    if (type == 's')
        return sqlite3_bind_text(query, place, bytes.ptr, (int)bytes.len, SQLITE_STATIC);
    return sqlite3_bind_blob(query, place, bytes.ptr, (int)bytes.len, SQLITE_STATIC);
}

sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...)
{
    if (database->status != SQLITE_OK)
        return NULL;
    sqlite3_stmt *query = prepare(database, sql);
    sqlite3_reset(query);
    va_list values;
    va_start(values, types);
    for (int i = 0; database->status == SQLITE_OK && types[i] != '\0'; i++)
        database->status = bind_next(query, i + 1, types[i], &values);
    va_end(values);
    return query;
}

bool database_step(struct database *database, sqlite3_stmt *query)
{
    if (database->status != SQLITE_OK)
        return false;
    int status = sqlite3_step(query);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        database->status = status;
    return status == SQLITE_ROW;
}

int64_t database_first(struct database *database, sqlite3_stmt *query)
{
    int64_t number = 0;
    if (database_step(database, query))
        number = sqlite3_column_int64(query, 0);
    sqlite3_reset(query);
    return number;
}

struct slice database_bytes(sqlite3_stmt *query, int column)
{
    const char *bytes = sqlite3_column_blob(query, column);
    if (bytes == NULL)
        return slice_of("");
    return (struct slice){ bytes, (size_t)sqlite3_column_bytes(query, column) };
}

const char *database_text(sqlite3_stmt *query, int column, struct arena *arena)
{
    return utf8_repaired(arena, database_bytes(query, column));
}
