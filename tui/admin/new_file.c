#include "tui/admin/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "tui/kit/consent.h"
#include "tui/kit/escape.h"
#include "tui/kit/synced.h"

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

/* Ends at once. Its child waits until the pipe's other end is closed, as it is when we die. */
static _Noreturn void become_sweeper(int pipe_end, const char *path)
{
    if (setsid() < 0) /* what ends our process group must not end it too */
        _exit(1);
    pid_t child = fork();
    if (child != 0)
        _exit(child < 0);
    dup2(pipe_end, STDIN_FILENO);
    close_range(STDIN_FILENO + 1, ~0U, 0);
    char nothing;
    while (read(STDIN_FILENO, &nothing, 1) < 0 && errno == EINTR)
        continue;
    unlink(path);
    _exit(0);
}

/* Starts a process that removes the temporary name when we are done with it, or are killed. */
static bool start_sweeper(struct new_file *file)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t child = fork();
    if (child == 0)
        become_sweeper(ends[0], file->temporary);
    close(ends[0]);
    file->sweeper = ends[1];
    return child > 0 && process_wait(child) == 0;
}

/* For a disk that cannot hold a file with no name, as most USB sticks and network disks cannot. */
static void begin_with_name(struct new_file *file, struct arena *arena)
{
    char *temporary = arena_printf(arena, "%s.part-XXXXXX", file->path);
    file->fd = mkostemp(temporary, O_CLOEXEC);
    if (file->fd < 0)
        return;
    file->temporary = temporary;
    if (start_sweeper(file))
        return;
    unlink(temporary);
    fd_close(&file->fd);
    fd_close(&file->sweeper);
}

bool new_file_begin(struct new_file *file, const char *path, struct arena *arena, struct error *err)
{
    *file = (struct new_file){ .path = path, .fd = -1, .sweeper = -1 };
    if (!is_free(path))
        return new_file_failed(path, err);
    const char *folder = dirname(arena_strdup(arena, path));
    file->fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (file->fd < 0 && errno == EOPNOTSUPP)
        begin_with_name(file, arena);
    if (file->fd < 0)
        return new_file_failed(path, err);
    return true;
}

static bool take_name(const struct new_file *file)
{
    if (file->temporary == NULL) {
        char self[32];
        snprintf(self, sizeof self, "/proc/self/fd/%d", file->fd);
        return linkat(AT_FDCWD, self, AT_FDCWD, file->path, AT_SYMLINK_FOLLOW) == 0;
    }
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
    if (file->fd < 0)
        return false;
    bool kept = ok && keep(file, err);
    fd_close(&file->fd);
    if (!kept && file->temporary != NULL)
        unlink(file->temporary);
    fd_close(&file->sweeper);
    if (!kept)
        return false;
    return file_sync_parent(file->path, err);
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
    if (path != NULL) {
        note.path = escape_line(whole_path(path, arena), arena);
        note.synced = file_looks_synced(path);
    }
    return client_call(client, REQUEST(NOTE, note, &note), arena, err) != NULL;
}

bool new_file_consent(const struct invocation *call, const char *path, struct error *err)
{
    if (!file_looks_synced(path))
        return true;
    if (!consent_by_line(call, path, err))
        return false;
    if (!is_attended(call))
        remark(call, SYNCED_WARNING "\n");
    return true;
}
