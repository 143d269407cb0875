#include "agents/inside/index/store.h"

#include <dirent.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/index/pages.h"
#include "agents/inside/index/stretches.h"
#include "agents/inside/index/words.h"
#include "base/files.h"
#include "ipc/files_client.h"
#include "ipc/index_snapshot.h"

#define DATABASE_PATH INDEX_FOLDER "/" INDEX_DATABASE

/* Raise this when the tables, the passages or the readers' output change: the index is made anew.
 */
enum { INDEX_VERSION = 10 };

static const char tables[] =
    /* One row. `made` tells this index from one that was made in its place. For `centre`, see
     * vectors.h. */
    "CREATE TABLE about (made INTEGER NOT NULL, embedder TEXT NOT NULL, centre BLOB NOT NULL);"
    "INSERT INTO about VALUES (random(), '', x'');"

    /* `state` is how reading it went, and `waits` why it has yet to be read, or 0: both are states
     * of ipc/files_client.h. It is `away` with its drive, and `doubted` until its bytes have
     * been compared with `digest`. */
    "CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL,"
    "    root_len INTEGER NOT NULL, size INTEGER NOT NULL, device INTEGER NOT NULL,"
    "    inode INTEGER NOT NULL, modified INTEGER NOT NULL, changed INTEGER NOT NULL,"
    "    state INTEGER NOT NULL DEFAULT 0, waits INTEGER NOT NULL DEFAULT 0,"
    "    away INTEGER NOT NULL DEFAULT 0, doubted INTEGER NOT NULL DEFAULT 0,"
    "    is_mailbox INTEGER NOT NULL DEFAULT 0, digest BLOB NOT NULL DEFAULT x'',"
    "    problem TEXT NOT NULL DEFAULT '');"
    "CREATE INDEX files_by_path ON files (path);"
    "CREATE INDEX files_waiting ON files (id) WHERE waits > 0;"
    "CREATE VIRTUAL TABLE names USING fts5(text, tokenize = 'porter folded', columnsize = 0);"

    /* A file's text, or one message of a mailbox, which alone has a digest. Its `heading` is
     * searched with its text. Its passages from the place `first` up to `embedded` have vectors.
     * What comes in `bulk` gets them last. */
    "CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL,"
    "    shard INTEGER NOT NULL, shape INTEGER NOT NULL, date INTEGER NOT NULL,"
    "    title TEXT NOT NULL, sender TEXT NOT NULL, digest BLOB NOT NULL, bulk INTEGER NOT NULL,"
    "    heading TEXT NOT NULL, advert INTEGER NOT NULL,"
    "    passages INTEGER NOT NULL, first INTEGER NOT NULL DEFAULT 0,"
    "    embedded INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX documents_by_file ON documents (file, digest);"
    "CREATE INDEX documents_by_date ON documents (shape, date);"
    "CREATE INDEX documents_to_embed ON documents (bulk, date DESC, passages, embedded)"
    "    WHERE embedded < passages;"

    /* A document's passages, one after the other, are exactly its text. */
    "CREATE TABLE passages (id INTEGER PRIMARY KEY, line INTEGER NOT NULL, text TEXT NOT NULL);"
    /* Each has a table of words, words_ID. See documents.c. */
    "CREATE TABLE shards (id INTEGER PRIMARY KEY AUTOINCREMENT, passages INTEGER NOT NULL);"
    /* See vectors.h. */
    "CREATE TABLE vectors (passage INTEGER PRIMARY KEY, block INTEGER NOT NULL,"
    "    bytes BLOB NOT NULL);"
    "CREATE TABLE sketches (block INTEGER PRIMARY KEY, entries BLOB NOT NULL);"

    "CREATE VIEW usable AS SELECT documents.*, path, root_len"
    "    FROM documents CROSS JOIN files ON files.id = file WHERE NOT away AND NOT doubted;"

    /* The scan of text that is bound for the web reads these three. A stretch has the id of its
     * first passage. See stretches.h. */
    "CREATE TABLE prints (stretch INTEGER PRIMARY KEY, bytes BLOB NOT NULL);"
    "CREATE VIEW stretches AS SELECT stretch AS id, path,"
    "    (SELECT group_concat(text, '') FROM passages"
    "        WHERE passages.id BETWEEN stretch - 1 AND stretch + %d - 1) AS text"
    "    FROM prints CROSS JOIN documents ON documents.id = stretch / %d"
    "    CROSS JOIN files ON files.id = file;"
    "CREATE VIEW unindexed AS SELECT path, waits = %d AS for_ocr FROM files WHERE waits > 0;"

    "PRAGMA user_version = %d;";

static void warn_readers(struct database *index)
{
    char text[17];
    snprintf(text, sizeof text, "%08x%08x", randombytes_random(), randombytes_random());
    int fd = open(INDEX_FOLDER "/" INDEX_GENERATION, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool written = fd >= 0 && fd_write_all(fd, slice_of(text));
    fd_close(&fd);
    if (!written && index->status == SQLITE_OK)
        index->status = SQLITE_FULL;
}

static void fold_log(struct database *index)
{
    warn_readers(index);
    database_run(index, "PRAGMA wal_checkpoint(TRUNCATE)");
    warn_readers(index);
}

static void open_database(struct database *index)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    int reserved = PAGE_CHECKSUM_BYTES;
    char page_size[40];
    snprintf(page_size, sizeof page_size, "PRAGMA page_size = %d", PAGE_BYTES);
    index->status = sqlite3_open_v2(DATABASE_PATH, &index->db, flags, pages_vfs());
    if (index->status != SQLITE_OK)
        return;
    /* Only fold_log() may fold the log, since only it warns the readers. */
    sqlite3_db_config(index->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_wal_autocheckpoint(index->db, 0);
    database_run(index, "PRAGMA locking_mode = EXCLUSIVE");
    database_run(index, page_size);
    sqlite3_file_control(index->db, "main", SQLITE_FCNTL_RESERVE_BYTES, &reserved);
    database_run(index, "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
                        "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -64000");
    if (index->status == SQLITE_OK && !words_register(index->db))
        index->status = SQLITE_CORRUPT;
}

static void make_tables(struct database *index, int version)
{
    char *sql =
        xasprintf(tables, STRETCH_PASSAGES, PASSAGES_PER_DOCUMENT, FILE_AWAITS_OCR, version);
    database_run(index, "PRAGMA journal_mode = WAL; BEGIN");
    database_run(index, sql);
    database_run(index, "COMMIT");
    free(sql);
}

void store_open(struct database *index, bool verify)
{
    *index = (struct database){ 0 };
    bool is_new = access(DATABASE_PATH, F_OK) != 0;
    if (is_new) /* a log may be left of the last one */
        store_discard();
    open_database(index);
    int version = INDEX_VERSION * 1000 + words_version();
    if (is_new)
        make_tables(index, version);
    bool damaged = database_number(index, "PRAGMA user_version", "") != version;
    if (verify && !damaged) {
        fold_log(index);
        damaged = !pages_are_whole(DATABASE_PATH);
    }
    if (damaged && index->status == SQLITE_OK)
        index->status = SQLITE_CORRUPT;
    database_run(index, "BEGIN");
}

void store_save(struct database *index)
{
    database_run(index, "COMMIT");
    fold_log(index);
    database_run(index, "BEGIN");
}

void store_close(struct database *index)
{
    database_release(index);
    sqlite3_close(index->db);
    index->db = NULL;
}

void store_discard(void)
{
    struct database unopened = { 0 };
    warn_readers(&unopened);
    DIR *folder = opendir(INDEX_FOLDER);
    while (folder != NULL) {
        const struct dirent *entry = readdir(folder);
        if (entry == NULL)
            break;
        unlinkat(dirfd(folder), entry->d_name, 0);
    }
    if (folder != NULL)
        closedir(folder);
    warn_readers(&unopened);
}
