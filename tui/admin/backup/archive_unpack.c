/* Only plain files and folders are ever made, so no path from an archive can lead through a link.
 */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/admin/backup/archive.h"
#include "tui/admin/new_file.h"

static bool damaged(const char *why, struct error *err)
{
    return fail_with(err, ERR_FILE,
                     "That is not an Airlock backup, or it is damaged. Nothing was changed. Try "
                     "another copy.",
                     "%s", why);
}

/* All later steps use the copy, so what was checked is what is restored. */
static bool copy_checked(int from, const char *database, struct error *err)
{
    uint8_t stated[AUDIT_HASH_BYTES], found[AUDIT_HASH_BYTES];
    char magic[16];
    off_t size = lseek(from, 0, SEEK_END) - (off_t)sizeof stated;
    if (pread(from, magic, sizeof magic, 0) != sizeof magic ||
        memcmp(magic, "SQLite format 3", sizeof magic) != 0 ||
        pread(from, stated, sizeof stated, size) != sizeof stated)
        return damaged("it does not start as one", err);
    int to = open(database, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool ok = (to >= 0 && archive_hash(from, size, to, found)) || new_file_failed(database, err);
    fd_close(&to);
    return ok &&
           (memcmp(stated, found, sizeof found) == 0 || damaged("its checksum is wrong", err));
}

/* NULL unless `name` is one that a backup holds, in its one spelling. */
static const char *target_of(const char *untrusted_name, const char *const folders[static 2],
                             struct arena *arena)
{
    const char *closed = arena_printf(arena, "%s/", untrusted_name);
    struct slice rest = slice_of(closed), place, top;
    if (strstr(closed, "//") || strstr(closed, "/./") || strstr(closed, "/../") ||
        !slice_split(&rest, '/', &place) || !slice_split(&rest, '/', &top) ||
        !archive_lists(arena_text(arena, top)))
        return NULL;
    for (size_t i = 0; i < COUNT(archive_places); i++)
        if (slice_equal(place, slice_of(archive_places[i])))
            return arena_printf(arena, "%s%s", folders[i], untrusted_name + place.len);
    return NULL;
}

/* Sets errno. */
static bool write_part(const char *path, sqlite3_stmt *row)
{
    mode_t mode = (mode_t)sqlite3_column_int(row, 1);
    off_t at = sqlite3_column_int64(row, 2);
    const char *bytes = sqlite3_column_blob(row, 3);
    struct slice part = { bytes, (size_t)sqlite3_column_bytes(row, 3) };
    if (S_ISDIR(mode))
        return mkdir(path, 0700) == 0 || errno == EEXIST;
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600 | (mode & S_IXUSR));
    bool ok = fd >= 0 && (part.len > 0 ? lseek(fd, at, SEEK_SET) == at && fd_write_all(fd, part)
                                       : ftruncate(fd, at) == 0);
    fd_close(&fd);
    return ok;
}

/* An agent that renames during a backup can have one name listed as a file and as a folder. */
static bool is_agents_clash(const char *name)
{
    return (errno == ENOTDIR || errno == EISDIR) && slice_starts(slice_of(name), ARCHIVE_SCRATCH);
}

static bool unpack_row(sqlite3_stmt *row, const char *const folders[static 2], struct error *err)
{
    struct arena arena = { 0 };
    const char *name = (const char *)sqlite3_column_text(row, 0);
    const char *path = name ? target_of(name, folders, &arena) : NULL;
    bool ok = path ? write_part(path, row) || is_agents_clash(name) || new_file_failed(path, err)
                   : damaged("it names a file outside the home", err);
    arena_free(&arena);
    return ok;
}

static bool unpack_files(sqlite3 *archive, const char *const folders[static 2], struct error *err)
{
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(archive, "SELECT path, mode, at, bytes FROM backup_files ORDER BY rowid", -1,
                       &row, NULL);
    bool ok = true;
    int step;
    while (ok && (step = sqlite3_step(row)) == SQLITE_ROW)
        ok = unpack_row(row, folders, err);
    ok = ok && (step == SQLITE_DONE || damaged(sqlite3_errmsg(archive), err));
    sqlite3_finalize(row);
    return ok;
}

/* The keys must not linger in the router's database, not even in free pages. */
static bool drop_files(const char *database, struct error *err)
{
    sqlite3 *copy = NULL;
    sqlite3_open(database, &copy);
    bool ok = sqlite3_exec(copy,
                           "PRAGMA trusted_schema = OFF; PRAGMA journal_mode = OFF;"
                           "PRAGMA secure_delete = ON; DROP TABLE backup_files; REINDEX; VACUUM",
                           NULL, NULL, NULL) == SQLITE_OK ||
              archive_failed(copy, err);
    sqlite3_close(copy);
    return ok;
}

static bool passes_check(sqlite3 *archive, struct arena *arena)
{
    return strcmp(log_lookup(archive, arena, "PRAGMA quick_check(1)"), "ok") == 0;
}

/* A fault that is gone once the indexes are built anew does no harm. `database` is our own copy. */
static bool is_sound(sqlite3 *archive, const char *database, struct arena *arena)
{
    if (passes_check(archive, arena))
        return true;
    sqlite3 *writer = NULL;
    sqlite3_open(database, &writer);
    int result = sqlite3_exec(writer, "PRAGMA trusted_schema = OFF; REINDEX", NULL, NULL, NULL);
    sqlite3_close(writer);
    return result == SQLITE_OK && passes_check(archive, arena);
}

bool archive_unpack(const char *path, const char *const folders[static 2], struct error *err)
{
    struct arena arena = { 0 };
    const char *database = arena_printf(&arena, "%s/" DATABASE_NAME, folders[PLACE_STATE]);
    sqlite3 *archive = NULL;
    int from = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ok = (from >= 0 ||
               fail_errno(err, ERR_FILE, "That backup cannot be opened. Check its name.", path)) &&
              folder_make(arena_printf(&arena, "%s/store", folders[PLACE_STATE]), err) &&
              copy_checked(from, database, err) && log_open_file(&archive, database, err);
    if (ok && !is_sound(archive, database, &arena))
        ok = damaged("its database is not sound", err);
    ok = ok && unpack_files(archive, folders, err);
    sqlite3_close(archive);
    fd_close(&from);
    ok = ok && drop_files(database, err);
    arena_free(&arena);
    return ok;
}
