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
    for (size_t total = 0; total <= limit;) {
        size_t room = total < 4 * KIB ? 4 * KIB : 64 * KIB;
        ssize_t got = read(fd, buf_reserve(out, room), room);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return fail_errno(err, ERR_FILE, "That could not be read. Check that it is a file.",
                              "read");
        buf_commit(out, got > 0 ? (size_t)got : 0);
        total += got > 0 ? (size_t)got : 0;
    }
    return fail_with(err, ERR_LIMIT, "That is too large. Use a smaller part of it.",
                     "the limit is %zu KiB", limit / KIB);
}

bool file_read(const char *path, size_t limit, struct buf *out, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return fail_errno(err, errno == ENOENT ? ERR_NOT_FOUND : ERR_FILE,
                          "A file could not be opened. Check its name and its permissions.", path);
    bool ok = fd_read_all(fd, limit, out, err);
    close(fd);
    return ok;
}

bool fd_write_all(int fd, struct slice bytes)
{
    while (bytes.len > 0) {
        ssize_t sent = write(fd, bytes.ptr, bytes.len);
        if (sent < 0 && errno != EINTR)
            return false;
        bytes = slice_skip(bytes, sent > 0 ? (size_t)sent : 0);
    }
    return true;
}

bool fd_from_bytes(int *fd, struct slice bytes, struct error *err)
{
    *fd = memfd_create("input", MFD_CLOEXEC);
    if (*fd >= 0 && fd_write_all(*fd, bytes) && lseek(*fd, 0, SEEK_SET) == 0)
        return true;
    error_errno(err, ERR_FAILED, "Out of memory. Close something and try again.", "memfd");
    fd_close(fd);
    return false;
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
    bool ok = (fd >= 0 && fsync(fd) == 0) || cannot_write(path, err);
    fd_close(&fd);
    free(copy);
    return ok;
}

bool file_replace(const char *path, struct slice bytes, struct error *err)
{
    char *temporary = xasprintf("%s.XXXXXX", path);
    int fd = mkostemp(temporary, O_CLOEXEC);
    bool ok = fd >= 0 && fd_write_all(fd, bytes) && fsync(fd) == 0 && rename(temporary, path) == 0;
    if (!ok) {
        cannot_write(path, err);
        unlink(temporary);
    }
    fd_close(&fd);
    free(temporary);
    return ok && file_sync_parent(path, err);
}

bool file_replace_quickly(const char *path, struct slice bytes, struct error *err)
{
    char *next = xasprintf("%s.new", path);
    int fd = open(next, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool ok = fd >= 0 && fd_write_all(fd, bytes) && rename(next, path) == 0;
    if (!ok)
        cannot_write(path, err);
    fd_close(&fd);
    free(next);
    return ok;
}

bool folder_make(const char *path, struct error *err)
{
    if (mkdir(path, 0700) == 0 || errno == EEXIST)
        return true;
    if (errno != ENOENT || path[0] == '\0')
        return cannot_write(path, err);
    char *copy = xstrdup(path);
    bool ok = folder_make(dirname(copy), err) &&
              (mkdir(path, 0700) == 0 || errno == EEXIST || cannot_write(path, err));
    free(copy);
    return ok;
}

static DIR *open_for_removal(int parent, const char *name)
{
    /* An agent can take the permissions off its own folders. */
    if (fchmodat(parent, name, 0700, AT_SYMLINK_NOFOLLOW) != 0)
        return NULL;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return fd < 0 ? NULL : fdopendir(fd);
}

static const char *next_name(DIR *dir)
{
    struct dirent *entry;
    while ((entry = readdir(dir)) != NULL)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

/* Empties the folder `name` by moving what it holds up into `top`, so no depth needs a stack. */
static bool flatten(DIR *top, const char *name, unsigned long *serial)
{
    DIR *dir = open_for_removal(dirfd(top), name);
    bool ok = dir != NULL;
    for (const char *child; ok && (child = next_name(dir)) != NULL;) {
        if (unlinkat(dirfd(dir), child, 0) == 0)
            continue;
        ok = fchmodat(dirfd(dir), child, 0700, AT_SYMLINK_NOFOLLOW) == 0;
        char fresh[32];
        do
            snprintf(fresh, sizeof fresh, ".removing-%lu", (*serial)++);
        while (faccessat(dirfd(top), fresh, F_OK, AT_SYMLINK_NOFOLLOW) == 0);
        ok = ok && renameat(dirfd(dir), child, dirfd(top), fresh) == 0;
    }
    if (dir != NULL)
        closedir(dir);
    return ok && unlinkat(dirfd(top), name, AT_REMOVEDIR) == 0;
}

bool folder_remove(const char *path, struct error *err)
{
    DIR *top = open_for_removal(AT_FDCWD, path);
    if (top == NULL)
        return errno == ENOENT || cannot_write(path, err);
    unsigned long serial = 0;
    bool ok = true;
    for (bool found = true; ok && found; rewinddir(top)) {
        found = false;
        for (const char *name; ok && (name = next_name(top)) != NULL; found = true)
            ok = unlinkat(dirfd(top), name, 0) == 0 || flatten(top, name, &serial);
    }
    ok = (ok && rmdir(path) == 0) || cannot_write(path, err);
    closedir(top);
    return ok;
}

bool path_within(const char *path, const char *folder)
{
    size_t len = strlen(folder);
    return len > 0 && strncmp(path, folder, len) == 0 &&
           (path[len] == '\0' || path[len] == '/' || folder[len - 1] == '/');
}
