#include "tui/talk/unsent.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/utf8.h"

enum { LONG_TEXT = 64 * KIB, FEW_KEYS = 16 };

static const char *path_of(const char *name, struct arena *arena)
{
    return arena_printf(arena, "%s/%s", path_in(PLACE_STATE, "unsent"), name);
}

/* A new file of a megabyte at each key would be felt. So where a long text has changed by no more
 * than a few keys, it is written over its old copy. If that is cut short, those keys are all that
 * can be wrong. We may not shorten a file, so NULs fill what is left. False if it was not done. */
static bool write_over(const char *path, struct slice text)
{
    static const char filling[FEW_KEYS] = { 0 };
    struct stat old;
    if (text.len < LONG_TEXT || stat(path, &old) != 0)
        return false;
    off_t shrinkage = old.st_size - (off_t)text.len;
    if (labs(shrinkage) > FEW_KEYS)
        return false;
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = fd >= 0 && fd_write_all(fd, text);
    if (ok && shrinkage > 0)
        ok = fd_write_all(fd, (struct slice){ filling, (size_t)shrinkage });
    fd_close(&fd);
    return ok;
}

/* This runs at each key, so unlike file_replace() it does not wait for the disk. */
bool unsent_store(const char *name, struct slice text)
{
    struct arena arena = { 0 };
    const char *path = path_of(name, &arena);
    /* If a crash leaves this behind, its name lets it be forgotten with the chat. */
    const char *fresh = path_of(arena_printf(&arena, ".%s", name), &arena);
    bool ok = true;
    if (text.len == 0) {
        ok = unlink(path) == 0 || errno == ENOENT;
    } else if (!write_over(path, text)) {
        mkdir(path_of("", &arena), 0700);
        int fd = open(fresh, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        ok = fd >= 0 && fd_write_all(fd, text);
        if (ok)
            ok = rename(fresh, path) == 0;
        fd_close(&fd);
    }
    arena_free(&arena);
    return ok;
}

const char *unsent_load(const char *name, struct arena *arena)
{
    struct buf bytes = { 0 };
    struct error none_kept;
    const char *text = "";
    /* It is repaired, since a crash may have cut a character. */
    if (file_read(path_of(name, arena), MIB, &bytes, &none_kept))
        text = utf8_repaired(arena, slice_of(buf_text(&bytes)));
    buf_free(&bytes);
    return text;
}

const char *unsent_latest(struct arena *arena)
{
    const char *latest = NULL;
    int64_t latest_ms = 0;
    DIR *folder = opendir(path_of("", arena));
    if (folder == NULL)
        return NULL;
    for (struct dirent *file = readdir(folder); file != NULL; file = readdir(folder)) {
        struct stat info;
        if (file->d_name[0] == '.' || fstatat(dirfd(folder), file->d_name, &info, 0) != 0)
            continue;
        int64_t ms = info.st_mtim.tv_sec * 1000 + info.st_mtim.tv_nsec / 1000000;
        if (ms > latest_ms) {
            latest_ms = ms;
            latest = arena_strdup(arena, file->d_name);
        }
    }
    closedir(folder);
    return latest;
}
