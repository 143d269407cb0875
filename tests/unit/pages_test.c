/* What SQLite leaves of deleted rows, with our pages and without. */
#include "tests/unit/unit.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/index/pages.h"
#include "base/files.h"

enum { ROWS = 20000 };

static void run(sqlite3 *db, const char *sql)
{
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
}

/* Deleting makes SQLite move the rows that stay. Then those are deleted too, but for a few. */
static void churn(const char *path, const char *vfs)
{
    sqlite3 *db = NULL;
    int reserved = PAGE_CHECKSUM_BYTES;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    assert_int_equal(sqlite3_open_v2(path, &db, flags, vfs), SQLITE_OK);
    run(db, "PRAGMA page_size = 16384");
    sqlite3_file_control(db, "main", SQLITE_FCNTL_RESERVE_BYTES, &reserved);
    run(db, "PRAGMA secure_delete = ON; CREATE TABLE rows (text TEXT PRIMARY KEY) WITHOUT ROWID;"
            "BEGIN");
    uint64_t seed = 13;
    for (int i = 0; i < ROWS; i++) {
        char sql[200];
        snprintf(sql, sizeof sql, "INSERT INTO rows VALUES ('%016jx %s')",
                 (uintmax_t)random_next(&seed), i % 2 == 0 ? "is to stay" : "is private");
        run(db, sql);
    }
    run(db, "COMMIT; DELETE FROM rows WHERE text LIKE '%private'");
    sqlite3_close(db);
}

static bool holds_after_churn(const char *vfs, const char *text, bool *whole)
{
    char path[] = "/tmp/pages-XXXXXX";
    struct buf bytes = { 0 };
    struct error err;
    close(mkstemp(path));
    churn(path, vfs);
    assert_true(file_read(path, 100 * MIB, &bytes, &err));
    bool holds = memmem(bytes.ptr, bytes.len, text, strlen(text)) != NULL;
    *whole = pages_are_whole(path);
    buf_free(&bytes);
    unlink(path);
    return holds;
}

static void sqlite_alone_leaves_copies_of_deleted_rows(void **state)
{
    (void)state;
    bool whole;
    assert_true(holds_after_churn("unix-none", "is private", &whole));
    assert_false(whole);
}

static void our_pages_leave_none_and_keep_the_rest(void **state)
{
    (void)state;
    bool whole;
    assert_false(holds_after_churn(pages_vfs(), "is private", &whole));
    assert_true(holds_after_churn(pages_vfs(), "is to stay", &whole));
    assert_true(whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sqlite_alone_leaves_copies_of_deleted_rows),
        cmocka_unit_test(our_pages_leave_none_and_keep_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
