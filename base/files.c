/* Reads, replaces and removes files and folders. */
#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool fd_read_all(int fd, size_t limit, struct buf *out, struct error *err)
{
    size_t total = 0;
    while (total <= limit) {
        size_t step = total < 4 * KIB ? 4 * KIB : 64 * KIB; /* most files are small */
        char *room = buf_reserve(out, step);
        ssize_t got = read(fd, room, step);
        if (got == 0)
            return true;
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return fail_errno(err, ERR_FILE, "That could not be read. Check that it is a file.",
                              "read");
        buf_commit(out, (size_t)got);
        total += (size_t)got;
    }
    return fail_with(err, ERR_LIMIT, "That is too large. Use a smaller part of it.",
                     "the limit is %zu KiB", limit / KIB);
}

bool file_read(const char *path, size_t limit, struct buf *out, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0) {
        enum error_code code = errno == ENOENT ? ERR_NOT_FOUND : ERR_FILE;
        return fail_errno(err, code,
                          "A file could not be opened. Check its name and its permissions.", path);
    }
    bool ok = fd_read_all(fd, limit, out, err);
    close(fd);
    return ok;
}

bool file_has_bytes(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && info.st_size > 0;
}

bool fd_write_all(int fd, struct slice bytes)
{
    while (bytes.len > 0) {
        ssize_t sent = write(fd, bytes.ptr, bytes.len);
        if (sent >= 0)
            bytes = slice_skip(bytes, (size_t)sent);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool fd_from_bytes(int *fd, struct slice bytes, struct error *err)
{
    *fd = memfd_create("input", MFD_CLOEXEC);
    if (*fd < 0)
        goto failed;
    if (!fd_write_all(*fd, bytes))
        goto failed;
    if (lseek(*fd, 0, SEEK_SET) != 0)
        goto failed;
    return true;
failed:
    error_errno(err, ERR_FAILED, "Out of memory. Close something and try again.", "memfd");
    fd_close(fd);
    return false;
}

int fd_of_fixed_size(size_t bytes)
{
    int fd = memfd_create("said", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (ftruncate(fd, (off_t)bytes) != 0 || fcntl(fd, F_ADD_SEALS, F_SEAL_GROW) != 0)
        fd_close(&fd);
    return fd;
}

void fd_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool cannot_write(const char *path, struct error *err)
{
    return fail_errno(err, ERR_STORE,
                      "Airlock could not write to the disk. Free some space, and check that the "
                      "folder is writable.",
                      path);
}

bool file_sync_parent(const char *path, struct error *err)
{
    char *copy = xstrdup(path);
    int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = fd >= 0 && fsync(fd) == 0;
    if (!ok)
        cannot_write(path, err);
    fd_close(&fd);
    free(copy);
    return ok;
}

bool file_replace(const char *path, struct slice bytes, struct error *err)
{
    char *temporary = xasprintf("%s.XXXXXX", path);
    bool renamed = false;
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        goto out;
    if (!fd_write_all(fd, bytes))
        goto out;
    if (fsync(fd) != 0)
        goto out;
    renamed = rename(temporary, path) == 0;
out:
    if (!renamed) {
        cannot_write(path, err);
        unlink(temporary);
    }
    fd_close(&fd);
    free(temporary);
    if (!renamed)
        return false;
    return file_sync_parent(path, err);
}

bool file_replace_quickly(const char *path, struct slice bytes, struct error *err)
{
    char *next = xasprintf("%s.new", path);
    bool renamed = false;
    int fd = open(next, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd >= 0 && fd_write_all(fd, bytes))
        renamed = rename(next, path) == 0;
    if (!renamed)
        cannot_write(path, err);
    fd_close(&fd);
    free(next);
    return renamed;
}

static bool make_if_missing(const char *path)
{
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

bool folder_make(const char *path, struct error *err)
{
    if (make_if_missing(path))
        return true;
    if (errno != ENOENT || path[0] == '\0')
        return cannot_write(path, err);

    char *copy = xstrdup(path);
    bool has_parent = folder_make(dirname(copy), err);
    free(copy);
    if (!has_parent)
        return false;
    if (!make_if_missing(path))
        return cannot_write(path, err);
    return true;
}

static DIR *open_for_removal(int parent, const char *name)
{
    /* An agent can take the permissions off its own folders. */
    if (fchmodat(parent, name, 0700, AT_SYMLINK_NOFOLLOW) != 0)
        return NULL;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    return fdopendir(fd);
}

static const char *next_name(DIR *dir)
{
    for (struct dirent *entry = readdir(dir); entry != NULL; entry = readdir(dir))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

/* Moves the folder `name` from `dir` into `top`, under a name that is free there. */
static bool move_up(DIR *dir, const char *name, DIR *top, unsigned long *serial)
{
    if (fchmodat(dirfd(dir), name, 0700, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    char fresh[32];
    do {
        snprintf(fresh, sizeof fresh, ".removing-%lu", *serial);
        (*serial)++;
    } while (faccessat(dirfd(top), fresh, F_OK, AT_SYMLINK_NOFOLLOW) == 0);
    return renameat(dirfd(dir), name, dirfd(top), fresh) == 0;
}

/* Removes the folder `name` from `top`. The folders inside it are moved up into `top` for a later
 * pass, so that however deep an agent nests them, we need no recursion. */
static bool flatten(DIR *top, const char *name, unsigned long *serial)
{
    DIR *dir = open_for_removal(dirfd(top), name);
    if (dir == NULL)
        return false;
    for (const char *child = next_name(dir); child != NULL; child = next_name(dir)) {
        if (unlinkat(dirfd(dir), child, 0) == 0)
            continue;
        if (!move_up(dir, child, top, serial)) {
            closedir(dir);
            return false;
        }
    }
    closedir(dir);
    return unlinkat(dirfd(top), name, AT_REMOVEDIR) == 0;
}

/* A pass may move more folders into `top`, so we go on until a pass finds nothing. */
static bool empty_folder(DIR *top)
{
    unsigned long serial = 0;
    for (;;) {
        const char *name = next_name(top);
        if (name == NULL)
            return true;
        for (; name != NULL; name = next_name(top)) {
            if (unlinkat(dirfd(top), name, 0) == 0)
                continue;
            if (!flatten(top, name, &serial))
                return false;
        }
        rewinddir(top);
    }
}

bool folder_remove(const char *path, struct error *err)
{
    DIR *top = open_for_removal(AT_FDCWD, path);
    if (top == NULL && errno == ENOENT)
        return true;
    if (top == NULL)
        return cannot_write(path, err);
    bool ok = empty_folder(top) && rmdir(path) == 0;
    if (!ok)
        cannot_write(path, err);
    closedir(top);
    return ok;
}

bool path_within(const char *path, const char *folder)
{
    size_t len = strlen(folder);
    if (len == 0 || strncmp(path, folder, len) != 0)
        return false;
    if (folder[len - 1] == '/')
        return true;
    return path[len] == '\0' || path[len] == '/'; /* /home/ann does not hold /home/anna */
}
