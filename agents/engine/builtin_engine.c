/* Unpacks a downloaded engine and tries it, each in a cell, before it is moved into place. */
#include "agents/engine/builtin_engine.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agents/engine/llama.h"
#include "base/cell.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"

/* Profiles know this folder as new-engine. */
#define NEW_ENGINE "engine.part"
enum { REASON_BYTES = 400, CELL_MS = 120000 };

bool engine_is_ours(const char *server)
{
    struct slice path = slice_of(server);
    if (slice_starts(path, path_in(PLACE_DATA, ENGINE_CONDA_FOLDER "/")))
        return true;
    return slice_starts(path, path_in(PLACE_DATA, ENGINE_FOLDER_PREFIX));
}

bool engine_is_slow(const char *server, struct arena *arena)
{
    if (slice_starts(slice_of(server), path_in(PLACE_DATA, ENGINE_CONDA_FOLDER "/")))
        return true;
    /* conda keeps a record of each package that it installed, in a folder beside bin. */
    char real[PATH_MAX];
    if (realpath(server, real) == NULL)
        return false;
    DIR *records = opendir(arena_printf(arena, "%s/../conda-meta", dirname(real)));
    if (records == NULL)
        return false;
    const struct dirent *record = readdir(records);
    while (record != NULL && fnmatch("llama.cpp-*.json", record->d_name, 0) != 0)
        record = readdir(records);
    bool found = record != NULL;
    closedir(records);
    return found;
}

/* Its profile has it write only errors, and the first of them is the cause. */
const char *engine_log_reason(int log, struct arena *arena)
{
    char untrusted_text[REASON_BYTES + 1] = { 0 };
    if (pread(log, untrusted_text, REASON_BYTES, 0) < 0)
        return "";
    return arena_text(arena, slice_trim(slice_of(untrusted_text)));
}

/* `*complaint` is NULL if the command succeeded, and otherwise what it said. */
static bool run_to_end(struct cell cell, const char **complaint, struct arena *arena,
                       struct error *err)
{
    pid_t pid;
    cell.errors = llama_log_open();
    bool started = cell_start(&cell, &pid, err);
    if (started) {
        struct pollfd end = { .fd = (int)syscall(SYS_pidfd_open, pid, 0), .events = POLLIN };
        *complaint = NULL;
        if (poll(&end, 1, CELL_MS) != 1) {
            process_end(&pid);
            *complaint = "it did not finish in two minutes";
        } else if (process_wait(pid) != 0) {
            *complaint = engine_log_reason(cell.errors, arena);
        }
        fd_close(&end.fd);
    }
    fd_close(&cell.errors);
    return started;
}

static bool is_file_or_inner_link(int folder, const char *name)
{
    char target[NAME_MAX + 1] = { 0 };
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    if (S_ISREG(status.st_mode))
        return true;
    ssize_t len = readlinkat(folder, name, target, sizeof target);
    if (len <= 0 || len > NAME_MAX)
        return false;
    return target[0] != '.' && strchr(target, '/') == NULL;
}

/* The unpacker is not trusted. A server's cell is shown whatever a library's link leads to, so one
 * that led out of the folder would show it a private file. */
static bool check_contents(const char *folder, struct error *err)
{
    DIR *listing = opendir(folder);
    if (listing == NULL)
        return fail_errno(err, ERR_STORE, "Airlock's folder must be your own.", folder);
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing)) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            continue;
        if (!is_file_or_inner_link(dirfd(listing), name))
            ok = fail_with(err, ERR_FILE,
                           "The fast engine's archive holds more than files and links between "
                           "them, so it was not used.",
                           "%s", name);
    }
    closedir(listing);
    return ok;
}

static bool unpack(const char *archive, struct arena *arena, struct error *err)
{
    const char *argv[] = { "/airlock/unpacker", "/engine", NULL };
    struct cell cell = { .profile = "unpacker", .argv = argv, .out = -1, .door = -1 };
    cell.in = open(archive, O_RDONLY | O_CLOEXEC);
    if (cell.in < 0)
        return fail_errno(err, ERR_STORE, "The download has gone. Try again.", archive);
    const char *complaint;
    bool ran = run_to_end(cell, &complaint, arena, err);
    close(cell.in);
    if (!ran)
        return false;
    if (complaint != NULL)
        return fail_with(err, ERR_FILE, "The fast engine's archive could not be unpacked.", "%s",
                         complaint);
    return check_contents(path_in(PLACE_DATA, NEW_ENGINE), err);
}

/* The loader refuses to start it if a library is missing or too old. */
static bool try_server(struct arena *arena, struct error *err)
{
    const char *argv[] = { "/engine/llama-server", "--version", NULL };
    struct cell cell = { .profile = "new-engine", .argv = argv, .in = -1, .out = -1, .door = -1 };
    const char *complaint;
    if (!run_to_end(cell, &complaint, arena, err))
        return false;
    if (complaint != NULL)
        return fail_with(err, ERR_FILE,
                         "The fast engine cannot run on this system. It needs the packages "
                         "libgomp1 and libssl3, and glibc 2.35 (2.38 on Arm). With those, run: "
                         "airlock model get --engine",
                         "%s", complaint);
    return true;
}

static bool move_into_place(const char *from, const char *to, struct error *err)
{
    if (!folder_remove(to, err))
        return false;
    if (rename(from, to) != 0)
        return fail_errno(err, ERR_STORE, "The engine could not be saved. Check the disk.", to);
    return file_sync_parent(to, err);
}

bool engine_unpack(const char *archive, const char *folder, struct error *err)
{
    const char *unfinished = path_in(PLACE_DATA, NEW_ENGINE);
    if (!folder_remove(unfinished, err))
        return false;
    struct arena arena = { 0 };
    bool usable = unpack(archive, &arena, err);
    if (usable)
        usable = try_server(&arena, err);
    arena_free(&arena);
    if (usable)
        return move_into_place(unfinished, folder, err);
    struct error later;
    if (!folder_remove(unfinished, &later))
        error_report(&later);
    return false;
}
