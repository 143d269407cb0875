/* An agent writes the scratch folders, perhaps right now. So no link in them is followed, and each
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
#include "tui/admin/new_file.h"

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
    bool ok = sqlite3_step(p->insert) == SQLITE_DONE || archive_failed(p->archive, p->err);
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
    return in_scratch(p) || cannot_read(p);
}

/* In parts, with none for a hole: an agent can make a huge file that takes no room. */
static bool pack_file(struct packing *p, int fd, const struct stat *info)
{
    bool ok = true;
    off_t at = 0;
    while (ok && (at = lseek(fd, at, SEEK_DATA)) >= 0 && at < info->st_size) {
        off_t hole = lseek(fd, at, SEEK_HOLE);
        size_t most = hole > at && hole - at < (off_t)MIB ? (size_t)(hole - at) : MIB;
        ssize_t got = pread(fd, buf_reserve(&p->part, MIB), most, at);
        ok = got < 0 ? cannot_read(p) : insert(p, info->st_mode, at, (size_t)got);
        at = got > 0 ? at + got : info->st_size;
    }
    if (at < 0 && errno != ENXIO) /* the rest would pass for a hole */
        return cannot_read(p);
    p->totals->files++;
    return ok && insert(p, info->st_mode, info->st_size, 0); /* an empty part ends the file */
}

static bool pack_folder(struct packing *p, int fd, int depth);

static bool pack_entry(struct packing *p, int parent, const char *name, int depth)
{
    int fd =
        openat(parent, name,
               O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | (in_scratch(p) ? O_NOFOLLOW : 0));
    struct stat info;
    bool fits =
        fd >= 0 && fstat(fd, &info) == 0 && depth < DEPTH_MAX && p->path.len < PATH_BYTES_MAX;
    bool ok = true;
    if (fits && S_ISDIR(info.st_mode))
        ok = insert(p, info.st_mode, 0, 0) && pack_folder(p, fd, depth + 1);
    else if (fits && S_ISREG(info.st_mode))
        ok = pack_file(p, fd, &info);
    else if (fd < 0 && errno != ENOENT)
        ok = leave_out(p);
    else
        p->totals->left_out += in_scratch(p);
    fd_close(&fd);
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
    size_t len = p->path.len;
    bool ok = count >= 0 || leave_out(p);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        buf_printf(&p->path, "/%s", name);
        if (ok && (depth > 0 || archive_lists(name)))
            ok = pack_entry(p, fd, name, depth);
        buf_truncate(&p->path, len);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

static bool pack_places(struct packing *p)
{
    bool ok = true;
    for (enum place place = PLACE_CONFIG; ok && place <= PLACE_STATE; place++) {
        int fd = open(path_in(place, ""), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        buf_truncate(&p->path, 0);
        buf_puts(&p->path, archive_places[place]);
        ok = fd >= 0 ? pack_folder(p, fd, 0) : errno == ENOENT || cannot_read(p);
        fd_close(&fd);
    }
    return ok;
}

static bool copy_database(sqlite3 *log, sqlite3 *archive)
{
    sqlite3_backup *copy = sqlite3_backup_init(archive, "main", log, "main");
    int step = copy ? sqlite3_backup_step(copy, -1) : SQLITE_ERROR;
    return sqlite3_backup_finish(copy) == SQLITE_OK && step == SQLITE_DONE;
}

static bool run(sqlite3 *archive, const char *sql)
{
    return sqlite3_exec(archive, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool archive_pack(sqlite3 *log, const char *path, int fd, struct archive_totals *totals,
                  struct error *err)
{
    struct packing p = { .totals = totals, .err = err };
    char *no_uri = xasprintf("%s%s", path[0] == '/' ? "" : "./", path);
    sqlite3_open(no_uri, &p.archive);
    free(no_uri);
    /* Nobody else knows this file, and it is dropped on failure, so it needs no journal. */
    bool ok = (run(p.archive, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF") &&
               copy_database(log, p.archive) &&
               run(p.archive, "PRAGMA journal_mode = OFF; BEGIN;"
                              "CREATE TABLE backup_files (path, mode, at, bytes)") &&
               sqlite3_prepare_v2(p.archive, "INSERT INTO backup_files VALUES (?, ?, ?, ?)", -1,
                                  &p.insert, NULL) == SQLITE_OK) ||
              archive_failed(p.archive, err);
    ok = ok && pack_places(&p) && (run(p.archive, "COMMIT") || archive_failed(p.archive, err));
    sqlite3_finalize(p.insert);
    sqlite3_close(p.archive);
    buf_free(&p.path);
    buf_free(&p.part);
    uint8_t hash[AUDIT_HASH_BYTES] = { 0 };
    return ok && ((archive_hash(fd, lseek(fd, 0, SEEK_END), -1, hash) &&
                   fd_write_all(fd, slice_of_bytes(bytes_of(hash, sizeof hash)))) ||
                  new_file_failed(path, err));
}
