#include "router/store.h"

#include <assert.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/files.h"
#include "base/history.h"
#include "base/utf8.h"

static const char *const migrations[] = {
#include "migrations.inc"
};

enum { BUSY_MS = 5000 };

struct store {
    sqlite3 *db;
    /* Each query is prepared once, and found again by the address of its literal. */
    struct prepared {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[256];
    size_t prepared_count;
    bool is_new;
    bool is_open; /* store_open() has succeeded */
    bool failed;  /* then nothing more is run, until `failure` has been reported */
    struct error failure;
};

/* `said` is SQLite's own sentence, or a trigger's. */
static void explain(int result, const char *said, struct error *why)
{
    switch (result) {
    case SQLITE_CONSTRAINT: /* the code makes it a refusal, and so it is recorded */
        error_set(why, ERR_POLICY,
                  "Blocked: the database refused a change that breaks one of its rules, so that "
                  "change was not made. Check the database with: airlock audit verify",
                  said);
        break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: /* our queries are fixed, so a table or a column is missing */
        error_set(why, ERR_STORE, "Airlock's database is damaged. Restore it from a backup.", said);
        break;
    case SQLITE_BUSY:
        error_set(why, ERR_STORE,
                  "Another program has locked Airlock's database, so nothing was done. Close it, "
                  "and try again.",
                  said);
        break;
    default:
        error_set(why, ERR_STORE,
                  "Airlock could not save, so nothing was done. Free some disk space, and check "
                  "that its state folder is writable.",
                  said);
    }
}

/* Remembers the first result that is a failure. False from then on. */
static bool check(struct store *store, int result)
{
    if (store->failed)
        return false;
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return true;
    store->failed = true;
    explain(result, sqlite3_errmsg(store->db), &store->failure);
    return false;
}

static void execute(struct store *store, const char *sql)
{
    if (!store->failed)
        check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

static bool in_transaction(const struct store *store)
{
    return !sqlite3_get_autocommit(store->db);
}

/* NULL on failure. */
static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
    if (store->failed)
        return NULL;
    for (size_t i = 0; i < store->prepared_count; i++)
        if (store->prepared[i].sql == sql)
            return store->prepared[i].statement;
    sqlite3_stmt *statement = NULL;
    if (!check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL)))
        return NULL;
    assert(store->prepared_count < COUNT(store->prepared));
    store->prepared[store->prepared_count] = (struct prepared){ sql, statement };
    store->prepared_count++;
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int at, struct value value)
{
    if (value.type == SQLITE_INTEGER)
        return sqlite3_bind_int64(statement, at, value.number);
    const char *bytes = value.bytes.ptr;
    if (bytes == NULL) /* SQLite would store NULL, and not an empty value */
        bytes = "";
    if (value.type == SQLITE_BLOB)
        return sqlite3_bind_blob64(statement, at, bytes, value.bytes.len, SQLITE_TRANSIENT);
    return sqlite3_bind_text64(statement, at, bytes, value.bytes.len, SQLITE_TRANSIENT,
                               SQLITE_UTF8);
}

sqlite3_stmt *store_bind(struct store *store, const char *sql, const struct value *values)
{
    if (!in_transaction(store))
        execute(store, "BEGIN");
    sqlite3_stmt *statement = prepare(store, sql);
    if (statement == NULL)
        return NULL;
    sqlite3_reset(statement);
    for (int i = 0; values[i].type != 0; i++)
        check(store, bind_value(statement, i + 1, values[i]));
    return statement;
}

bool store_next(struct store *store, sqlite3_stmt *rows)
{
    if (store->failed)
        return false;
    int result = sqlite3_step(rows);
    check(store, result);
    return result == SQLITE_ROW;
}

uint64_t store_number(struct store *store, sqlite3_stmt *rows)
{
    if (!store_next(store, rows))
        return 0;
    return column_number(rows, 0);
}

uint64_t column_number(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

struct slice column_slice(sqlite3_stmt *row, int column)
{
    const char *bytes = sqlite3_column_blob(row, column);
    if (bytes == NULL)
        return slice_of("");
    return (struct slice){ bytes, (size_t)sqlite3_column_bytes(row, column) };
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
    if (in_transaction(store)) {
        release_statements(store);
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    }
    if (store->failed)
        *err = store->failure;
    store->failed = false;
}

/* SQLite would go on with a file that was deleted or emptied under it, and so record nothing. */
static void check_still_there(struct store *store)
{
    int moved = 0;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (!moved && file_has_bytes(sqlite3_db_filename(store->db, "main")))
        return;
    store->failed = true;
    history_is_lost(&store->failure);
}

bool store_commit(struct store *store, struct error *err)
{
    release_statements(store);
    if (store->is_open)
        check_still_there(store);
    if (in_transaction(store))
        execute(store, "COMMIT");
    bool ok = !store->failed;
    store_abandon(store, err);
    return ok;
}

/* secure_delete is not enough: it misses the copies that rows leave when they change page. */
bool store_scrub(struct store *store, struct error *err)
{
    execute(store, "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY");
    int result = sqlite3_wal_checkpoint_v2(store->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    check(store, result);
    return store_commit(store, err);
}

/* SQL's holds(text, part): LIKE and lower() know the case of ASCII letters only. */
static void holds(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const char *text = (const char *)sqlite3_value_text(values[0]);
    const char *part = (const char *)sqlite3_value_text(values[1]);
    bool found = false;
    if (text != NULL && part != NULL)
        found = utf8_find(slice_of(text), slice_of(part));
    sqlite3_result_int(context, found);
}

/* SQLite before 3.38 lacks it. */
static void unixepoch(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    (void)values;
    sqlite3_result_int64(context, time(NULL));
}

/* Only for a database that is not from a newer release, since this writes to it. */
static void configure(struct store *store)
{
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    execute(store, "PRAGMA journal_mode = WAL");
    execute(store, "PRAGMA synchronous = FULL");
    /* A short journal is soon written over, which the disk confirms sooner than a file's growth. */
    execute(store, "PRAGMA wal_autocheckpoint = 200");
    execute(store, "PRAGMA foreign_keys = ON");
    execute(store, "PRAGMA secure_delete = ON");
    execute(store, "PRAGMA temp_store = MEMORY");
    execute(store, "PRAGMA cache_size = 64"); /* pages: the kernel has the file cached already */
}

/* `user_version` counts the migrations that have been applied. Leaves the transaction open. */
static bool migrate(struct store *store, bool may_be_new, struct error *err)
{
    sqlite3_stmt *row = store_query(store, "PRAGMA user_version", NO_VALUES);
    size_t version = store_number(store, row);
    if (!store_commit(store, err))
        return false;
    if (version > COUNT(migrations))
        return fail(err, ERR_STORE,
                    "A newer version of Airlock wrote this database. Install that version; "
                    "nothing was changed.");
    store->is_new = version == 0;
    if (store->is_new && !may_be_new)
        return history_is_lost(err);
    configure(store);
    execute(store, "BEGIN");
    for (size_t i = version; i < COUNT(migrations); i++) {
        char stamp[48];
        snprintf(stamp, sizeof stamp, "PRAGMA user_version = %zu", i + 1);
        execute(store, migrations[i]);
        execute(store, stamp);
    }
    if (store->failed) {
        store_abandon(store, err);
        return false;
    }
    return true;
}

bool store_is_new(const struct store *store)
{
    return store->is_new;
}

bool store_open(struct store **out, const char *path, bool may_be_new, struct error *err)
{
    if (!may_be_new &&
        !file_has_bytes(path)) /* opening it would make one, or drop its side files */
        return history_is_lost(err);
    struct store *store = xcalloc(1, sizeof *store);
    *out = store;
    sqlite3_temp_directory = dirname(sqlite3_mprintf("%s", path)); /* we may write nowhere else */
    int result =
        sqlite3_open_v2(path, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL);
    check(store, result);
    if (store->db == NULL)
        out_of_memory();
    /* Closing would otherwise change a database that turns out to be a newer release's. */
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_create_function(store->db, "holds", 2, SQLITE_UTF8, NULL, holds, NULL, NULL);
    sqlite3_create_function(store->db, "unixepoch", 0, SQLITE_UTF8, NULL, unixepoch, NULL, NULL);
    sqlite3_busy_timeout(store->db, BUSY_MS);
    store->is_open = migrate(store, may_be_new, err);
    return store->is_open;
}

void store_close(struct store *store)
{
    if (store == NULL)
        return;
    for (size_t i = 0; i < store->prepared_count; i++)
        sqlite3_finalize(store->prepared[i].statement);
    sqlite3_close(store->db);
    free(store);
}
