/* Running SQL on the index, for its one writer and its readers. The tables are in store.c. */
#ifndef AGENTS_INDEX_DATABASE_H
#define AGENTS_INDEX_DATABASE_H

#include <sqlite3.h>

#include "base/arena.h"

#define INDEX_FOLDER "/index"

/* A passage's id is its document's id times this, plus its place in the document. */
#define PASSAGES_PER_DOCUMENT 1048576
/* In the tables of words, the last place is for the document's heading. */
#define TITLE_PLACE (PASSAGES_PER_DOCUMENT - 1)

/* Starts as { 0 }. After its first error, which `status` keeps, it does nothing and has no rows. */
struct database {
    sqlite3 *db;
    int status;
    sqlite3_stmt **queries;
    size_t query_count;
};

/* Runs `read` on one snapshot of the index; it is run again if the writer disturbed that. False if
 * the index could not be read. */
MUST_CHECK bool database_read(void (*read)(struct database *index, void *context), void *context);
/* Finalizes the statements. Whoever opened the connection closes it. */
void database_release(struct database *database);
void database_run(struct database *database, const char *sql);

/* Binds one argument for each letter of `types`: i for int64_t, t for text, s for a slice of text
 * and b for a slice of bytes. These are borrowed. A statement is prepared once, and using it again
 * ends its earlier use. */
sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...);
/* True if it gave a row. */
bool database_step(struct database *database, sqlite3_stmt *query);
#define database_do(database, ...) database_step(database, database_query(database, __VA_ARGS__))
/* The first column of the first row, or 0 if there is none. */
int64_t database_first(struct database *database, sqlite3_stmt *query);
#define database_number(database, ...)                                                             \
    database_first(database, database_query(database, __VA_ARGS__))

/* Lasts until the next row. */
struct slice database_bytes(sqlite3_stmt *query, int column);
/* A copy of a column that is valid UTF-8, which a path need not be. */
NEVER_NULL const char *database_text(sqlite3_stmt *query, int column, struct arena *arena);

#endif
