#include "tui/talk/unsent.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/utf8.h"

static const char *path_of(const char *name, struct arena *arena)
{
    return arena_printf(arena, "%s/%s", path_in(PLACE_STATE, "unsent"), name);
}

/* This runs at each key, so unlike file_replace() it does not wait for the disk. */
bool unsent_store(const char *name, struct slice text)
{
    struct arena arena = { 0 };
    const char *path = path_of(name, &arena), *fresh = path_of(".new", &arena);
    bool ok;
    if (text.len == 0) {
        ok = unlink(path) == 0 || errno == ENOENT;
    } else {
        mkdir(path_of("", &arena), 0700);
        int fd = open(fresh, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        ok = fd >= 0 && fd_write_all(fd, text) && rename(fresh, path) == 0;
        fd_close(&fd);
    }
    arena_free(&arena);
    return ok;
}

const char *unsent_load(const char *name, struct arena *arena)
{
    struct buf bytes = { 0 };
    struct error none_kept;
    bool ok =
        file_read(path_of(name, arena), MIB, &bytes, &none_kept) && utf8_valid(buf_slice(&bytes));
    const char *text = ok ? arena_text(arena, buf_slice(&bytes)) : "";
    buf_free(&bytes);
    return text;
}

const char *unsent_latest(struct arena *arena)
{
    const char *latest = NULL;
    int64_t latest_ms = 0;
    DIR *folder = opendir(path_of("", arena));
    for (struct dirent *file; folder != NULL && (file = readdir(folder)) != NULL;) {
        struct stat info;
        if (file->d_name[0] == '.' || fstatat(dirfd(folder), file->d_name, &info, 0) != 0)
            continue;
        int64_t ms = info.st_mtim.tv_sec * 1000 + info.st_mtim.tv_nsec / 1000000;
        if (ms > latest_ms) {
            latest_ms = ms;
            latest = arena_strdup(arena, file->d_name);
        }
    }
    if (folder != NULL)
        closedir(folder);
    return latest;
}
