/* The index's tables, for its one writer and its readers. */
#ifndef AGENTS_INDEX_DATABASE_H
#define AGENTS_INDEX_DATABASE_H

#include <sqlite3.h>

#include "base/arena.h"

/* This file never changes: a new one takes its name. So its readers need no lock. */
#define INDEX_PATH "/index/index.db"

/* A part's id is its file's id times this, plus its place in the file. Part 0 is the name. */
#define PARTS_PER_FILE 65536

/* Starts as { 0 }. After its first error, which `status` keeps, it does nothing and has no rows. */
struct database {
    sqlite3 *db;
    int status;
    sqlite3_stmt *queries[24];
    size_t query_count;
};

void database_open(struct database *database, const char *path, bool writable);
void database_close(struct database *database);
void database_run(struct database *database, const char *sql);

/* Binds one argument for each letter of `types`: i for int64_t, t for text, s for a slice. Texts
 * are borrowed. A statement is prepared once, and using it again ends its earlier use. */
sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...);
/* True if it gave a row. */
bool database_step(struct database *database, sqlite3_stmt *query);
#define database_do(database, ...) database_step(database, database_query(database, __VA_ARGS__))

/* A copy of a column that is valid UTF-8, which a path need not be. */
NEVER_NULL const char *database_text(sqlite3_stmt *query, int column, struct arena *arena);

#endif
