#include "agents/inside/index/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "agents/inside/index/words.h"
#include "base/files.h"
#include "schemas/files_client.h"
#include "schemas/reading.pb-c.h"

#define NEXT_PATH "/index/next.db"
#define COPY_PATH "/index/copy.db"
#define PART_MAX (16 * KIB)

/* Raise this when the tables, the words or the readers' output change: the index is made anew. */
enum { INDEX_VERSION = 1 };

/* The scan of drafts reads the two views. A row in `leftovers` means that the bytes of a removed
 * file may still be in the database's free space. */
static const char schema[] =
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, version TEXT NOT NULL,"
    "                    state INTEGER NOT NULL, problem TEXT NOT NULL DEFAULT '');"
    "CREATE TABLE parts (id INTEGER PRIMARY KEY, line INTEGER NOT NULL, text TEXT NOT NULL);"
    "CREATE TABLE leftovers (found INTEGER PRIMARY KEY);"
    "CREATE VIRTUAL TABLE words USING fts5(text, content = parts, content_rowid = id,"
    "                                      tokenize = 'porter folded');"
    "INSERT INTO words (words, rank) VALUES ('hashsize', 16000000);"
    "CREATE VIEW corpus AS SELECT path, text FROM parts CROSS JOIN files"
    "    ON files.id = parts.id / %d WHERE parts.id %% %d > 0;"
    "CREATE INDEX waiting ON files (id) WHERE state >= %d;"
    "CREATE VIEW unindexed AS SELECT path FROM files WHERE state >= %d;"
    "PRAGMA user_version = %d;";

void writer_discard(void)
{
    unlink(INDEX_PATH);
    unlink(NEXT_PATH);
    unlink(NEXT_PATH "-journal");
}

static bool rename_synced(const char *from, const char *to)
{
    int fd = open(from, O_RDONLY | O_CLOEXEC);
    bool ok = fd >= 0 && fsync(fd) == 0 && rename(from, to) == 0;
    fd_close(&fd);
    return ok;
}

static bool make_copy(void)
{
    unlink(COPY_PATH);
    unlink(COPY_PATH "-journal");
    if (access(NEXT_PATH, F_OK) == 0)
        return true;
    int from = open(INDEX_PATH, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return errno == ENOENT;
    int to = open(COPY_PATH, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    ssize_t sent;
    while ((sent = sendfile(to, from, NULL, 1024 * MIB)) > 0)
        continue;
    fd_close(&from);
    fd_close(&to);
    if (sent == 0 && rename_synced(COPY_PATH, NEXT_PATH))
        return true;
    unlink(COPY_PATH);
    return false;
}

static void open_copy(struct database *index, struct arena *arena)
{
    *index = (struct database){ .status = SQLITE_FULL };
    if (make_copy())
        database_open(index, NEXT_PATH, true);
    database_run(index, "PRAGMA page_size = 16384; PRAGMA synchronous = NORMAL; BEGIN");
    int version = INDEX_VERSION * 1000 + words_version();
    sqlite3_stmt *ask = database_query(index, "PRAGMA user_version", "");
    int found = database_step(index, ask) ? sqlite3_column_int(ask, 0) : version;
    if (found == 0)
        database_run(index, arena_printf(arena, schema, PARTS_PER_FILE, PARTS_PER_FILE,
                                         FILE_PENDING, FILE_PENDING, version));
    else if (found != version)
        index->status = SQLITE_CORRUPT;
}

static void add_part(struct database *index, int64_t id, int64_t line, struct slice text)
{
    database_do(index, "INSERT INTO parts VALUES (?, ?, ?)", "iis", id, line, text);
    database_do(index, "INSERT INTO words (rowid, text) VALUES (?, ?)", "is", id, text);
}

/* One part at a time: after a statement that changes many rows, FTS5 writes out all that it has. */
static void remove_file(struct database *index, int64_t file)
{
    for (int64_t part = file * PARTS_PER_FILE;
         database_do(index, "SELECT 1 FROM parts WHERE id = ?", "i", part); part++) {
        database_do(index, "DELETE FROM words WHERE rowid = ?", "i", part);
        database_do(index, "DELETE FROM parts WHERE id = ?", "i", part);
    }
    database_do(index, "DELETE FROM files WHERE id = ?", "i", file);
}

/* Whether the row still describes the file. */
static bool still_holds(sqlite3_stmt *row, const char *version)
{
    int state = sqlite3_column_int(row, 1);
    if (state == FILE_NOT_OPENED || (state == PB__READING__PROBLEM__NEEDS_TESSERACT &&
                                     (access("/usr/bin/tesseract", X_OK) == 0 ||
                                      access("/usr/local/bin/tesseract", X_OK) == 0)))
        return false;
    return strcmp((const char *)sqlite3_column_text(row, 2), version) == 0;
}

static void take_in(struct database *index, struct indexed_file *file,
                    const struct manifest_record *record)
{
    char version[64];
    snprintf(version, sizeof version, "%ju %ju %ju", (uintmax_t)record->size,
             (uintmax_t)record->changed, (uintmax_t)record->root_len);
    sqlite3_stmt *row = database_query(index, "SELECT id, state, version FROM files WHERE path = ?",
                                       "t", file->path);
    bool known = database_step(index, row);
    if (known && still_holds(row, version)) {
        file->id = sqlite3_column_int64(row, 0);
        file->state = sqlite3_column_int(row, 1);
    } else {
        if (known)
            remove_file(index, sqlite3_column_int64(row, 0));
        file->state = FILE_PENDING;
        database_do(index, "INSERT INTO files (path, version, state) VALUES (?, ?, ?)", "tti",
                    file->path, version, (int64_t)file->state);
        file->id = index->status == SQLITE_OK ? sqlite3_last_insert_rowid(index->db) : 0;
        const char *name = record->root_len ? file->path + record->root_len : basename(file->path);
        add_part(index, file->id * PARTS_PER_FILE, 0, slice_of(name));
    }
    database_do(index, "INSERT INTO present VALUES (?)", "i", file->id);
}

static void remove_absent(struct database *index)
{
    sqlite3_stmt *absent =
        database_query(index, "SELECT id FROM files WHERE id NOT IN present ORDER BY id", "");
    while (database_step(index, absent)) {
        remove_file(index, sqlite3_column_int64(absent, 0));
        database_do(index, "INSERT OR IGNORE INTO leftovers VALUES (1)", "");
    }
}

struct file_set writer_begin(struct database *index, struct slice manifest, struct arena *arena)
{
    struct file_set set = { 0 };
    open_copy(index, arena);
    database_run(index, "CREATE TEMP TABLE present (id INTEGER PRIMARY KEY)");
    for (struct manifest_record record; manifest.len > sizeof record;) {
        memcpy(&record, manifest.ptr, sizeof record);
        struct indexed_file *file = arena_alloc(arena, sizeof *file);
        *file = (struct indexed_file){ manifest.ptr + sizeof record, .size = record.size };
        manifest = slice_skip(manifest, sizeof record + strlen(file->path) + 1);
        take_in(index, file, &record);
        ARENA_PUSH(arena, set.files, set.count, file);
    }
    remove_absent(index);
    return set;
}

void writer_store(struct database *index, const struct indexed_file *file, const char *text)
{
    bool has_text = file->state == FILE_INDEXED;
    database_do(index, "UPDATE files SET state = ?, problem = ? WHERE id = ?", "iti",
                (int64_t)file->state, has_text ? "" : text, file->id);
    int64_t id = file->id * PARTS_PER_FILE, line = 1;
    for (struct slice rest = slice_of(text), part; has_text && rest.len > 0;
         rest = slice_skip(rest, part.len)) {
        part = words_prefix(rest, PART_MAX);
        add_part(index, ++id, line, part);
        for (size_t i = 0; i < part.len; i++)
            line += part.ptr[i] == '\n';
    }
}

void writer_save(struct database *index)
{
    database_run(index, "COMMIT; BEGIN");
}

void writer_publish(struct database *index)
{
    database_run(index, "COMMIT");
    bool scrub = database_do(index, "SELECT 1 FROM leftovers", "");
    if (scrub) /* FTS5 keeps removed words until it merges, and SQLite keeps freed pages */
        database_run(index, "INSERT INTO words (words) VALUES ('optimize');"
                            "VACUUM INTO '" COPY_PATH "'");
    database_close(index);
    if (scrub && index->status == SQLITE_OK) {
        database_open(index, COPY_PATH, true);
        database_run(index, "DELETE FROM leftovers");
        database_close(index);
    }
    if (index->status == SQLITE_OK && !rename_synced(scrub ? COPY_PATH : NEXT_PATH, INDEX_PATH))
        index->status = SQLITE_IOERR;
    if (index->status == SQLITE_OK)
        unlink(NEXT_PATH);
}
