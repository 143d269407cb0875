/* Checks a backup, and writes out the files in it. Only plain files and folders are ever made, so
 * no path from an archive can lead through a link. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/admin/backup/archive.h"
#include "tui/admin/backup/sealing.h"
#include "tui/admin/new_file.h"

static bool damaged(const char *why, struct error *err)
{
    return fail_with(err, ERR_FILE,
                     "That is not an Airlock backup, or it is damaged. Nothing was changed. Try "
                     "another copy.",
                     "%s", why);
}

static bool starts_as_database(int fd)
{
    static const char expected[] = "SQLite format 3";
    char found[sizeof expected];
    if (pread(fd, found, sizeof found, 0) != sizeof found)
        return false;
    return memcmp(found, expected, sizeof found) == 0;
}

/* Leaves in `copy` all of `from` but its checksum. The two may be one file. */
static bool check_sum(int from, int copy, const char *database, struct error *err)
{
    uint8_t stated[AUDIT_HASH_BYTES];
    off_t size = lseek(from, 0, SEEK_END) - (off_t)sizeof stated;
    if (!starts_as_database(from))
        return damaged("it does not start as one", err);
    if (pread(from, stated, sizeof stated, size) != sizeof stated)
        return damaged("it does not start as one", err);
    uint8_t found[AUDIT_HASH_BYTES];
    if (!archive_hash(from, size, copy == from ? -1 : copy, found))
        return new_file_failed(database, err);
    if (ftruncate(copy, size) != 0)
        return new_file_failed(database, err);
    if (memcmp(stated, found, sizeof found) != 0)
        return damaged("its checksum is wrong", err);
    return true;
}

/* All later steps use the copy, so what was checked is what is restored. */
static bool copy_checked(int from, const char *passphrase, const char *database, struct error *err)
{
    int copy = open(database, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (copy < 0)
        return new_file_failed(database, err);
    bool ok = true;
    if (passphrase != NULL) {
        ok = sealing_open(from, copy, passphrase, err);
        from = copy;
    }
    if (ok)
        ok = check_sum(from, copy, database, err);
    close(copy);
    return ok;
}

/* Where to write a file of the archive. NULL unless its name is one that a backup holds, in its one
 * spelling. */
static const char *target_of(const char *untrusted_name, const char *const folders[static 2],
                             struct arena *arena)
{
    static const char *const detours[] = { "//", "/./", "/../" };
    if (untrusted_name == NULL)
        return NULL;
    /* With a slash after it, the last part of the name is checked like any other. */
    const char *closed = arena_printf(arena, "%s/", untrusted_name);
    for (size_t i = 0; i < COUNT(detours); i++)
        if (strstr(closed, detours[i]) != NULL)
            return NULL;

    struct slice rest = slice_of(closed);
    struct slice place, top;
    if (!slice_split(&rest, '/', &place))
        return NULL;
    if (!slice_split(&rest, '/', &top))
        return NULL;
    if (!archive_lists(arena_text(arena, top)))
        return NULL;
    for (size_t i = 0; i < COUNT(archive_places); i++)
        if (slice_equal(place, slice_of(archive_places[i])))
            return arena_printf(arena, "%s%s", folders[i], untrusted_name + place.len);
    return NULL;
}

static bool write_at(int fd, off_t at, struct slice part)
{
    if (part.len == 0) /* an empty part says where the file ends */
        return ftruncate(fd, at) == 0;
    if (lseek(fd, at, SEEK_SET) != at)
        return false;
    return fd_write_all(fd, part);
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
    if (fd < 0)
        return false;
    bool ok = write_at(fd, at, part);
    close(fd);
    return ok;
}

/* An agent that renames during a backup can have one name listed as a file and as a folder. */
static bool is_agents_clash(const char *name)
{
    if (errno != ENOTDIR && errno != EISDIR)
        return false;
    return slice_starts(slice_of(name), ARCHIVE_SCRATCH);
}

static bool unpack_row(sqlite3_stmt *row, const char *const folders[static 2], struct error *err)
{
    struct arena arena = { 0 };
    const char *name = (const char *)sqlite3_column_text(row, 0);
    const char *path = target_of(name, folders, &arena);
    bool ok = true;
    if (path == NULL)
        ok = damaged("it names a file outside the home", err);
    else if (!write_part(path, row) && !is_agents_clash(name))
        ok = new_file_failed(path, err);
    arena_free(&arena);
    return ok;
}

static bool unpack_files(sqlite3 *archive, const char *const folders[static 2], struct error *err)
{
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(archive, "SELECT path, mode, at, bytes FROM backup_files ORDER BY rowid", -1,
                       &row, NULL);
    bool ok = true;
    while (ok) {
        int step = sqlite3_step(row);
        if (step == SQLITE_DONE)
            break;
        if (step == SQLITE_ROW)
            ok = unpack_row(row, folders, err);
        else
            ok = damaged(sqlite3_errmsg(archive), err);
    }
    sqlite3_finalize(row);
    return ok;
}

/* The keys must not linger in the router's database, not even in free pages. */
static bool drop_files(const char *database, struct error *err)
{
    const char *sql = "PRAGMA trusted_schema = OFF; PRAGMA journal_mode = OFF;"
                      "PRAGMA secure_delete = ON; DROP TABLE backup_files; REINDEX; VACUUM";
    sqlite3 *copy = NULL;
    sqlite3_open(database, &copy);
    bool ok = sqlite3_exec(copy, sql, NULL, NULL, NULL) == SQLITE_OK;
    if (!ok)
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

bool archive_unpack(int from, const char *passphrase, const char *const folders[static 2],
                    struct error *err)
{
    struct arena arena = { 0 };
    const char *store = arena_printf(&arena, "%s/store", folders[PLACE_STATE]);
    const char *database = arena_printf(&arena, "%s/" DATABASE_NAME, folders[PLACE_STATE]);
    sqlite3 *archive = NULL;
    bool ok = false;
    if (!folder_make(store, err))
        goto out;
    if (!copy_checked(from, passphrase, database, err))
        goto out;
    if (!log_open_file(&archive, database, err))
        goto out;
    if (!is_sound(archive, database, &arena)) {
        damaged("its database is not sound", err);
        goto out;
    }
    if (!unpack_files(archive, folders, err))
        goto out;
    sqlite3_close(archive); /* it was opened only for reading */
    archive = NULL;
    ok = drop_files(database, err);
out:
    sqlite3_close(archive);
    arena_free(&arena);
    return ok;
}
