#include "agents/inside/index/database.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/words.h"
#include "base/utf8.h"

void database_open(struct database *database, const char *path, bool writable)
{
    char *uri = xasprintf("file:%s?%s", path, writable ? "vfs=unix-none" : "immutable=1");
    int mode = writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    database->status =
        sqlite3_open_v2(uri, &database->db, mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    free(uri);
    database_run(database, "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000");
    if (database->status == SQLITE_OK && !words_register(database->db))
        database->status = SQLITE_CORRUPT;
}

void database_close(struct database *database)
{
    while (database->query_count > 0)
        sqlite3_finalize(database->queries[--database->query_count]);
    sqlite3_close(database->db);
    database->db = NULL;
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
    for (size_t i = 0; i < database->query_count; i++)
        if (strcmp(sqlite3_sql(database->queries[i]), sql) == 0)
            return database->queries[i];
    if (database->query_count == COUNT(database->queries))
        abort();
    sqlite3_stmt **query = &database->queries[database->query_count];
    database->status = sqlite3_prepare_v2(database->db, sql, -1, query, NULL);
    database->query_count += *query != NULL;
    return *query;
}

sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...)
{
    sqlite3_stmt *query = database->status == SQLITE_OK ? prepare(database, sql) : NULL;
    sqlite3_reset(query);
    va_list values;
    va_start(values, types);
    for (int i = 0; database->status == SQLITE_OK && types[i] != '\0'; i++) {
        if (types[i] == 'i') {
            database->status = sqlite3_bind_int64(query, i + 1, va_arg(values, int64_t));
            continue;
        }
        struct slice text =
            types[i] == 's' ? va_arg(values, struct slice) : slice_of(va_arg(values, const char *));
        database->status = sqlite3_bind_text(query, i + 1, text.ptr, (int)text.len, SQLITE_STATIC);
    }
    va_end(values);
    return query;
}

bool database_step(struct database *database, sqlite3_stmt *query)
{
    int status = database->status == SQLITE_OK ? sqlite3_step(query) : database->status;
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        database->status = status;
    return status == SQLITE_ROW;
}

const char *database_text(sqlite3_stmt *query, int column, struct arena *arena)
{
    const char *bytes = (const char *)sqlite3_column_text(query, column);
    return utf8_repaired(arena, slice_of(bytes ? bytes : ""));
}
