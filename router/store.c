#include "router/store.h"

#include <assert.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/utf8.h"

static const char *const migrations[] = {
#include "migrations.inc"
};

struct store {
    sqlite3 *db;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[96];
    size_t prepared_count;
    bool is_new, failed;
    struct error failure;
};

static bool check(struct store *store, int result)
{
    if (store->failed || result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return !store->failed;
    store->failed = true;
    const char *said = sqlite3_errmsg(store->db);
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB)
        return fail_with(&store->failure, ERR_STORE,
                         "Airlock's database is damaged. Restore it from a backup.", "%s", said);
    return fail_with(&store->failure, ERR_STORE,
                     "Airlock could not save, so nothing was done. Free some disk space, and check "
                     "that its state folder is writable.",
                     "%s", said);
}

static bool execute(struct store *store, const char *sql)
{
    return !store->failed && check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
    for (size_t i = 0; i < store->prepared_count; i++)
        if (store->prepared[i].sql == sql)
            return store->prepared[i].statement;
    sqlite3_stmt *statement = NULL;
    if (check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL))) {
        assert(store->prepared_count < COUNT(store->prepared));
        store->prepared[store->prepared_count].sql = sql;
        store->prepared[store->prepared_count++].statement = statement;
    }
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int at, struct value value)
{
    const char *bytes = value.bytes.ptr ? value.bytes.ptr : "";
    if (value.type == SQLITE_INTEGER)
        return sqlite3_bind_int64(statement, at, value.number);
    if (value.type == SQLITE_BLOB)
        return sqlite3_bind_blob64(statement, at, bytes, value.bytes.len, SQLITE_TRANSIENT);
    return sqlite3_bind_text64(statement, at, bytes, value.bytes.len, SQLITE_TRANSIENT,
                               SQLITE_UTF8);
}

sqlite3_stmt *store_bind(struct store *store, const char *sql, const struct value *values)
{
    if (sqlite3_get_autocommit(store->db))
        execute(store, "BEGIN");
    sqlite3_stmt *statement = store->failed ? NULL : prepare(store, sql);
    sqlite3_reset(statement);
    for (int i = 0; statement != NULL && values[i].type != 0; i++)
        check(store, bind_value(statement, i + 1, values[i]));
    return statement;
}

bool store_next(struct store *store, sqlite3_stmt *rows)
{
    int result = store->failed ? SQLITE_DONE : sqlite3_step(rows);
    return check(store, result) && result == SQLITE_ROW;
}

struct slice column_slice(sqlite3_stmt *row, int column)
{
    const char *bytes = sqlite3_column_blob(row, column);
    return (struct slice){ bytes ? bytes : "", (size_t)sqlite3_column_bytes(row, column) };
}

/* A damaged file must not make a reply that the codec refuses, or `audit verify` could not run. */
const char *column_text(sqlite3_stmt *row, int column, struct arena *arena)
{
    return utf8_repaired(arena, column_slice(row, column));
}

static void release_statements(struct store *store)
{
    for (size_t i = 0; i < store->prepared_count; i++) {
        sqlite3_reset(store->prepared[i].statement);
        sqlite3_clear_bindings(store->prepared[i].statement);
    }
}

void store_abandon(struct store *store, struct error *err)
{
    if (!sqlite3_get_autocommit(store->db)) {
        release_statements(store);
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    }
    if (store->failed)
        *err = store->failure;
    store->failed = false;
}

bool store_commit(struct store *store, struct error *err)
{
    release_statements(store);
    bool ok = sqlite3_get_autocommit(store->db) ? !store->failed : execute(store, "COMMIT");
    store_abandon(store, err);
    return ok;
}

/* secure_delete is not enough: it misses the copies that rows leave when they change page. */
bool store_scrub(struct store *store, struct error *err)
{
    execute(store, "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY");
    check(store,
          sqlite3_wal_checkpoint_v2(store->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL));
    return store_commit(store, err);
}

/* SQL's holds(text, part): LIKE and lower() know the case of ASCII letters only. */
static void holds(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const char *text = (const char *)sqlite3_value_text(values[0]);
    const char *part = (const char *)sqlite3_value_text(values[1]);
    sqlite3_result_int(context, text && part && utf8_find(slice_of(text), slice_of(part)));
}

/* SQLite before 3.38 lacks it. */
static void unixepoch(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    (void)values;
    sqlite3_result_int64(context, time(NULL));
}

static bool migrate(struct store *store, struct error *err)
{
    sqlite3_stmt *row = store_query(store, "PRAGMA user_version", NO_VALUES);
    size_t version = store_next(store, row) ? (size_t)sqlite3_column_int64(row, 0) : 0;
    if (!store_commit(store, err))
        return false;
    if (version > COUNT(migrations))
        return fail(err, ERR_STORE,
                    "A newer version of Airlock wrote this database. Install that version; "
                    "nothing was changed.");
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    execute(store,
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
            "PRAGMA cache_size = 64; BEGIN"); /* pages: the kernel has the file cached already */
    store->is_new = version == 0;
    for (; version < COUNT(migrations); version++) {
        char stamp[48];
        snprintf(stamp, sizeof stamp, "PRAGMA user_version = %zu", version + 1);
        execute(store, migrations[version]);
        execute(store, stamp);
    }
    return !store->failed || store_commit(store, err);
}

bool store_is_new(const struct store *store)
{
    return store->is_new;
}

bool store_open(struct store **out, const char *path, struct error *err)
{
    struct store *store = *out = xcalloc(1, sizeof *store);
    sqlite3_temp_directory = dirname(sqlite3_mprintf("%s", path)); /* we may write nowhere else */
    check(store,
          sqlite3_open_v2(path, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL));
    if (store->db == NULL)
        out_of_memory();
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL); /* until it is ours */
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_create_function(store->db, "holds", 2, SQLITE_UTF8, NULL, holds, NULL, NULL);
    sqlite3_create_function(store->db, "unixepoch", 0, SQLITE_UTF8, NULL, unixepoch, NULL, NULL);
    sqlite3_busy_timeout(store->db, 5000);
    return migrate(store, err);
}

void store_close(struct store *store)
{
    for (size_t i = 0; store != NULL && i < store->prepared_count; i++)
        sqlite3_finalize(store->prepared[i].statement);
    if (store != NULL)
        sqlite3_close(store->db);
    free(store);
}
