/* The database. A query opens a transaction if none is open, and a failure is remembered until
 * store_commit() reports it. So callers check once, before anything takes effect. */
#ifndef ROUTER_STORE_H
#define ROUTER_STORE_H

#include <sqlite3.h>

#include "base/arena.h"
#include "base/error.h"

struct store;

/* Migrates an older database, and refuses a newer one untouched. The caller commits, so that a
 * new database never exists without its first record. Unless it `may_be_new`, one that is missing
 * or empty is refused too. */
MUST_CHECK bool store_open(struct store **out, const char *path, bool may_be_new,
                           struct error *err);
bool store_is_new(const struct store *store);
void store_close(struct store *store);

/* What a ? in a query stands for. */
struct value {
    int type; /* 0 ends a list */
    int64_t number;
    struct slice bytes;
};
#define INT(n) ((struct value){ SQLITE_INTEGER, .number = (int64_t)(n) })
#define TEXT(s) ((struct value){ SQLITE_TEXT, .bytes = slice_of(s) })
#define BLOB(s) ((struct value){ SQLITE_BLOB, .bytes = (s) })
#define NO_VALUES ((struct value){ 0 })

/* `sql` is a literal, so no text can become part of a query. */
#define store_query(store, sql, ...)                                                               \
    store_bind(store, "" sql, (const struct value[]){ __VA_ARGS__, NO_VALUES })
#define store_run(store, ...) ((void)store_next(store, store_query(store, __VA_ARGS__)))
sqlite3_stmt *store_bind(struct store *store, const char *sql, const struct value *values);
/* False after the last row, or on failure. */
bool store_next(struct store *store, sqlite3_stmt *rows);
/* The first column of the first row, or 0 if there is none. */
uint64_t store_number(struct store *store, sqlite3_stmt *rows);

/* NULL reads as empty. A slice lasts until the next row. */
struct slice column_slice(sqlite3_stmt *row, int column);
const char *column_text(sqlite3_stmt *row, int column, struct arena *arena);
uint64_t column_number(sqlite3_stmt *row, int column);

/* On success all is on the disk. On failure nothing has changed. */
MUST_CHECK bool store_commit(struct store *store, struct error *err);
/* Drops what was not committed. If the database had failed, that replaces what `err` holds. */
void store_abandon(struct store *store, struct error *err);
/* Rewrites the database and empties its write-ahead log, so that deleted bytes are in no file. */
MUST_CHECK bool store_scrub(struct store *store, struct error *err);

#endif
