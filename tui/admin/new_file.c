#include "tui/admin/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/kit/escape.h"

bool new_file_failed(const char *path, struct error *err)
{
    if (errno == EEXIST)
        return fail_with(err, ERR_FILE,
                         "That file exists, and was left as it is. Choose another name.", "%s",
                         path);
    return fail_errno(
        err, ERR_FILE,
        "That file could not be written. Check its folder, and that the disk has room.", path);
}

static bool is_free(const char *path)
{
    struct stat found;
    if (lstat(path, &found) == 0)
        errno = EEXIST;
    return errno == ENOENT;
}

bool new_file_begin(struct new_file *file, const char *path, struct arena *arena, struct error *err)
{
    char *temporary = arena_printf(arena, "%s.part-XXXXXX", path);
    *file =
        (struct new_file){ path, temporary, is_free(path) ? mkostemp(temporary, O_CLOEXEC) : -1 };
    return file->fd >= 0 || new_file_failed(path, err);
}

static bool take_name(const struct new_file *file)
{
    /* Some network file systems cannot promise not to replace. */
    return renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->path, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && is_free(file->path) && rename(file->temporary, file->path) == 0);
}

bool new_file_end(struct new_file *file, bool ok, struct error *err)
{
    ok = ok && ((fsync(file->fd) == 0 && take_name(file)) || new_file_failed(file->path, err));
    if (!ok && file->fd >= 0)
        unlink(file->temporary);
    fd_close(&file->fd);
    return ok && file_sync_parent(file->path, err);
}

bool new_file_record(struct client *client, Pb__Note__Kind kind, const char *path,
                     struct arena *arena, struct error *err)
{
    char *here = path != NULL && path[0] != '/' ? getcwd(NULL, 0) : NULL;
    Pb__Note note = PB__NOTE__INIT;
    note.kind = kind;
    note.path = path == NULL
                    ? "standard output"
                    : escape_line(here ? arena_printf(arena, "%s/%s", here, path) : path, arena);
    free(here);
    return client_call(client, REQUEST(NOTE, note, &note), arena, err) != NULL;
}
