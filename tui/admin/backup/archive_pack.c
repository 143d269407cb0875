/* Writes a backup: a copy of the database, the home's other files as rows in it, and a checksum.
 *
 * An agent writes the scratch folders, perhaps right now. So no link in them is followed, and each
 * file is opened through its folder. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/admin/backup/archive.h"
#include "tui/admin/backup/open_file.h"

enum { DEPTH_MAX = 64, PATH_BYTES_MAX = 2048 };

struct packing {
    sqlite3 *archive;
    sqlite3_stmt *insert;
    struct buf path, part;
    struct archive_totals *totals;
    struct error *err;
};

static bool insert(struct packing *p, mode_t mode, off_t at, size_t len)
{
    sqlite3_bind_text(p->insert, 1, buf_text(&p->path), -1, SQLITE_STATIC);
    sqlite3_bind_int64(p->insert, 2, mode & (S_IFMT | S_IRWXU));
    sqlite3_bind_int64(p->insert, 3, at);
    sqlite3_bind_blob(p->insert, 4, buf_text(&p->part), (int)len, SQLITE_STATIC);
    bool ok = sqlite3_step(p->insert) == SQLITE_DONE;
    if (!ok)
        archive_failed(p->archive, p->err);
    sqlite3_reset(p->insert);
    return ok;
}

static bool cannot_read(struct packing *p)
{
    return fail_errno(p->err, ERR_FILE,
                      "One of Airlock's files cannot be read. Check its permissions.",
                      buf_text(&p->path));
}

static bool in_scratch(const struct packing *p)
{
    return slice_starts(buf_slice(&p->path), ARCHIVE_SCRATCH);
}

/* An agent must not be able to stop a backup. Any other file that cannot be read does. */
static bool leave_out(struct packing *p)
{
    p->totals->left_out++;
    if (in_scratch(p))
        return true;
    return cannot_read(p);
}

/* How much to read at `at`: up to the next hole, and a MiB at most. */
static size_t part_size(int fd, off_t at)
{
    off_t hole = lseek(fd, at, SEEK_HOLE);
    if (hole > at && hole - at < (off_t)MIB)
        return (size_t)(hole - at);
    return MIB;
}

/* A file is stored in parts, with none for a hole: an agent can make a huge file that takes no
 * room. */
static bool pack_file(struct packing *p, int fd, const struct stat *info)
{
    off_t at = 0;
    for (;;) {
        at = lseek(fd, at, SEEK_DATA);
        if (at < 0 && errno != ENXIO) /* the rest would pass for a hole */
            return cannot_read(p);
        if (at < 0 || at >= info->st_size)
            break;
        size_t wanted = part_size(fd, at);
        char *room = buf_reserve(&p->part, MIB);
        ssize_t got = pread(fd, room, wanted, at);
        if (got < 0)
            return cannot_read(p);
        if (!insert(p, info->st_mode, at, (size_t)got))
            return false;
        if (got == 0)
            break; /* the file has shrunk */
        at += got;
    }
    p->totals->files++;
    return insert(p, info->st_mode, info->st_size, 0); /* an empty part ends the file */
}

static bool pack_folder(struct packing *p, int fd, int depth);

/* For an entry that has gone, is neither a file nor a folder, or lies too deep. */
static bool pass_over(struct packing *p)
{
    if (in_scratch(p))
        p->totals->left_out++;
    return true;
}

static bool pack_opened(struct packing *p, int fd, int depth)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return pass_over(p);
    if (depth >= DEPTH_MAX || p->path.len >= PATH_BYTES_MAX)
        return pass_over(p);
    if (S_ISREG(info.st_mode))
        return pack_file(p, fd, &info);
    if (!S_ISDIR(info.st_mode))
        return pass_over(p);
    if (!insert(p, info.st_mode, 0, 0))
        return false;
    return pack_folder(p, fd, depth + 1);
}

static bool pack_entry(struct packing *p, int parent, const char *name, int depth)
{
    int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
    if (in_scratch(p))
        flags |= O_NOFOLLOW;
    int fd = openat(parent, name, flags);
    if (fd < 0 && errno == ENOENT)
        return pass_over(p);
    if (fd < 0)
        return leave_out(p);
    bool ok = pack_opened(p, fd, depth);
    close(fd);
    return ok;
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool pack_folder(struct packing *p, int fd, int depth)
{
    struct dirent **entries = NULL;
    int count = scandirat(fd, ".", &entries, is_child, NULL);
    if (count < 0)
        return leave_out(p);
    size_t len = p->path.len;
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        const char *name = entries[i]->d_name;
        if (depth == 0 && !archive_lists(name))
            continue;
        buf_printf(&p->path, "/%s", name);
        ok = pack_entry(p, fd, name, depth);
        buf_truncate(&p->path, len);
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
    return ok;
}

static bool pack_place(struct packing *p, enum place place)
{
    buf_truncate(&p->path, 0);
    buf_puts(&p->path, archive_places[place]);
    int fd = open(path_in(place, ""), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        return true;
    if (fd < 0)
        return cannot_read(p);
    bool ok = pack_folder(p, fd, 0);
    close(fd);
    return ok;
}

static bool copy_database(sqlite3 *log, sqlite3 *archive)
{
    sqlite3_backup *copy = sqlite3_backup_init(archive, "main", log, "main");
    if (copy == NULL)
        return false;
    int step = sqlite3_backup_step(copy, -1);
    int finish = sqlite3_backup_finish(copy);
    return step == SQLITE_DONE && finish == SQLITE_OK;
}

static bool run(sqlite3 *archive, const char *sql)
{
    return sqlite3_exec(archive, sql, NULL, NULL, NULL) == SQLITE_OK;
}

/* The copy's header says, as the original's does, that it has a write-ahead log. SQLite would need
 * that file even to be told otherwise, so we set the two bytes of its file format ourselves. */
static bool reopen_without_log(struct packing *p, int fd)
{
    enum { FORMAT_VERSIONS_AT = 18 };
    static const uint8_t no_log[] = { 1, 1 };
    if (pwrite(fd, no_log, sizeof no_log, FORMAT_VERSIONS_AT) != sizeof no_log)
        return false;
    sqlite3_close(p->archive);
    p->archive = database_in_open_file(fd);
    return true;
}

/* Copies the database, and makes the table for the other files. */
static bool begin_archive(struct packing *p, sqlite3 *log, int fd)
{
    if (!copy_database(log, p->archive))
        return false;
    if (!reopen_without_log(p, fd))
        return false;
    if (!run(p->archive, "BEGIN; CREATE TABLE backup_files (path, mode, at, bytes)"))
        return false;
    const char *sql = "INSERT INTO backup_files VALUES (?, ?, ?, ?)";
    return sqlite3_prepare_v2(p->archive, sql, -1, &p->insert, NULL) == SQLITE_OK;
}

static bool fill_archive(struct packing *p, sqlite3 *log, int fd)
{
    if (!begin_archive(p, log, fd))
        return archive_failed(p->archive, p->err);
    if (!pack_place(p, PLACE_CONFIG))
        return false;
    if (!pack_place(p, PLACE_STATE))
        return false;
    if (!run(p->archive, "COMMIT"))
        return archive_failed(p->archive, p->err);
    return true;
}

static bool cannot_write(struct error *err)
{
    return fail_errno(err, ERR_FILE, "The copy could not be written. Check that the disk has room.",
                      "checksum");
}

static bool append_hash(int fd, struct error *err)
{
    uint8_t hash[AUDIT_HASH_BYTES] = { 0 };
    off_t size = lseek(fd, 0, SEEK_END);
    if (!archive_hash(fd, size, -1, hash))
        return cannot_write(err);
    if (!fd_write_all(fd, (struct slice){ (const char *)hash, sizeof hash }))
        return cannot_write(err);
    return true;
}

bool archive_pack(sqlite3 *log, int fd, struct archive_totals *totals, struct error *err)
{
    *totals = (struct archive_totals){ 0 };
    struct packing p = { .archive = database_in_open_file(fd), .totals = totals, .err = err };
    bool filled = fill_archive(&p, log, fd);
    sqlite3_finalize(p.insert);
    sqlite3_close(p.archive);
    buf_free(&p.path);
    buf_free(&p.part);
    if (!filled)
        return false;
    return append_hash(fd, err);
}
