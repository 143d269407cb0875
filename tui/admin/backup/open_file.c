/* SQLite opens files only by name. This is the least of a file layer (a VFS) that lets it use a
 * descriptor: the name is the descriptor's number. */
#include "tui/admin/backup/open_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

struct open_file {
    sqlite3_file base;
    int fd;
};

static int fd_of(sqlite3_file *file)
{
    return ((struct open_file *)file)->fd;
}

static int read_at(sqlite3_file *file, void *bytes, int size, sqlite3_int64 at)
{
    memset(bytes, 0, (size_t)size); /* SQLite wants zeros past the end */
    ssize_t got = pread(fd_of(file), bytes, (size_t)size, at);
    if (got < 0)
        return SQLITE_IOERR_READ;
    return got < size ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int write_at(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 at)
{
    if (lseek(fd_of(file), at, SEEK_SET) != at)
        return SQLITE_IOERR_SEEK;
    if (!fd_write_all(fd_of(file), (struct slice){ bytes, (size_t)size }))
        return SQLITE_IOERR_WRITE;
    return SQLITE_OK;
}

static int cut(sqlite3_file *file, sqlite3_int64 size)
{
    return ftruncate(fd_of(file), size) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
}

static int measure(sqlite3_file *file, sqlite3_int64 *size)
{
    struct stat info;
    if (fstat(fd_of(file), &info) != 0)
        return SQLITE_IOERR_FSTAT;
    *size = info.st_size;
    return SQLITE_OK;
}

/* The caller closes the file and flushes it, and nobody else is there to lock out. */
static int do_nothing(sqlite3_file *file)
{
    (void)file;
    return SQLITE_OK;
}

static int do_nothing_with(sqlite3_file *file, int how)
{
    (void)how;
    return do_nothing(file);
}

static int is_reserved(sqlite3_file *file, int *reserved)
{
    *reserved = 0;
    return do_nothing(file);
}

static int control(sqlite3_file *file, int operation, void *argument)
{
    (void)file;
    (void)operation;
    (void)argument;
    return SQLITE_NOTFOUND;
}

static int no_special_powers(sqlite3_file *file)
{
    (void)file;
    return 0;
}

static const sqlite3_io_methods methods = {
    .iVersion = 1,
    .xClose = do_nothing,
    .xRead = read_at,
    .xWrite = write_at,
    .xTruncate = cut,
    .xSync = do_nothing_with,
    .xFileSize = measure,
    .xLock = do_nothing_with,
    .xUnlock = do_nothing_with,
    .xCheckReservedLock = is_reserved,
    .xFileControl = control,
    .xDeviceCharacteristics = no_special_powers,
};

static int open_by_number(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                          int *granted)
{
    (void)vfs;
    file->pMethods = NULL;
    if ((flags & SQLITE_OPEN_MAIN_DB) == 0)
        return SQLITE_CANTOPEN;
    ((struct open_file *)file)->fd = (int)strtol(name, NULL, 10);
    file->pMethods = &methods;
    if (granted != NULL)
        *granted = flags;
    return SQLITE_OK;
}

static int keep_name(sqlite3_vfs *vfs, const char *name, int size, char *out)
{
    (void)vfs;
    snprintf(out, (size_t)size, "%s", name);
    return SQLITE_OK;
}

static int find_no_journal(sqlite3_vfs *vfs, const char *name, int flags, int *found)
{
    (void)vfs;
    (void)name;
    (void)flags;
    *found = 0;
    return SQLITE_OK;
}

static int delete_nothing(sqlite3_vfs *vfs, const char *name, int sync)
{
    (void)vfs;
    (void)name;
    (void)sync;
    return SQLITE_OK;
}

sqlite3 *database_in_open_file(int fd)
{
    static sqlite3_vfs vfs;
    if (vfs.zName == NULL) {
        vfs = *sqlite3_vfs_find(NULL); /* for its clock and its random numbers */
        vfs.zName = "open-file";
        vfs.szOsFile = sizeof(struct open_file);
        vfs.xOpen = open_by_number;
        vfs.xFullPathname = keep_name;
        vfs.xAccess = find_no_journal;
        vfs.xDelete = delete_nothing;
        sqlite3_vfs_register(&vfs, 0);
    }
    char number[16];
    snprintf(number, sizeof number, "%d", fd);
    sqlite3 *database = NULL;
    sqlite3_open_v2(number, &database, SQLITE_OPEN_READWRITE, vfs.zName);
    if (database == NULL)
        out_of_memory();
    sqlite3_exec(database, "PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    return database;
}
