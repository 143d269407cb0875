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
    *file = (struct new_file){ path, temporary, .fd = -1 };
    if (is_free(path))
        file->fd = mkostemp(temporary, O_CLOEXEC);
    if (file->fd < 0)
        return new_file_failed(path, err);
    return true;
}

static bool take_name(const struct new_file *file)
{
    if (renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->path, RENAME_NOREPLACE) == 0)
        return true;
    /* Some network file systems cannot promise not to replace. */
    if (errno != EINVAL || !is_free(file->path))
        return false;
    return rename(file->temporary, file->path) == 0;
}

static bool keep(const struct new_file *file, struct error *err)
{
    if (fsync(file->fd) != 0 || !take_name(file))
        return new_file_failed(file->path, err);
    return true;
}

bool new_file_end(struct new_file *file, bool ok, struct error *err)
{
    if (ok && keep(file, err)) {
        fd_close(&file->fd);
        return file_sync_parent(file->path, err);
    }
    if (file->fd >= 0)
        unlink(file->temporary);
    fd_close(&file->fd);
    return false;
}

/* The path as it is, if the working folder is not known. */
static const char *whole_path(const char *path, struct arena *arena)
{
    if (path[0] == '/')
        return path;
    char *here = getcwd(NULL, 0);
    if (here == NULL)
        return path;
    const char *whole = arena_printf(arena, "%s/%s", here, path);
    free(here);
    return whole;
}

bool new_file_record(struct client *client, Pb__Note__Kind kind, const char *path,
                     struct arena *arena, struct error *err)
{
    Pb__Note note = PB__NOTE__INIT;
    note.kind = kind;
    note.path = "standard output";
    if (path != NULL)
        note.path = escape_line(whole_path(path, arena), arena);
    return client_call(client, REQUEST(NOTE, note, &note), arena, err) != NULL;
}
