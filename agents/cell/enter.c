/* enter [--GRANT PATH | --files FD | LIMIT VALUE]... -- COMMAND...
 *
 * The first program in every cell, and the last trusted one. It adds the walls that bubblewrap
 * cannot, says that they stand, and becomes the command. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/cell.h"
#include "base/files.h"
#include "base/landlock.h"

static const char *const grant_names[] = {
    [GRANT_LIST] = "--list",     [GRANT_READ] = "--read",   [GRANT_RUN] = "--run",
    [GRANT_DEVICE] = "--device", [GRANT_WRITE] = "--write",
};

#ifdef AIRLOCK_SANITIZE
#define MEMORY_UNIT 0 /* ASan maps terabytes, so the test build cannot have this limit */
#else
#define MEMORY_UNIT MIB
#endif

static const struct {
    const char *name;
    unsigned resource;
    rlim_t unit;
} limits[] = {
    { "memory_mb", RLIMIT_DATA, MEMORY_UNIT }, { "file_mb", RLIMIT_FSIZE, MIB },
    { "processes", RLIMIT_NPROC, 1 },          { "open_files", RLIMIT_NOFILE, 1 },
    { "signals", RLIMIT_SIGPENDING, 1 },       { "locked_mb", RLIMIT_MEMLOCK, MIB },
};

/* 0 means no limit of ours. One that is lower already stays. */
static bool set_limit(const char *name, const char *value)
{
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (strcmp(limits[i].name, name) != 0)
            continue;
        struct rlimit limit;
        rlim_t wanted = strtoul(value, NULL, 10) * limits[i].unit;
        if (getrlimit(limits[i].resource, &limit) != 0)
            return false;
        if (wanted > 0 && wanted < limit.rlim_max) {
            limit.rlim_cur = wanted;
            limit.rlim_max = wanted;
        }
        return setrlimit(limits[i].resource, &limit) == 0;
    }
    errno = EINVAL;
    return false;
}

struct grants {
    struct arena arena;
    struct grant *items;
    size_t count;
};

static void add_grant(struct grants *grants, enum grant_kind kind, const char *path)
{
    grants->items = arena_grow(&grants->arena, grants->items, grants->count, sizeof *grants->items);
    grants->items[grants->count++] = (struct grant){ kind, path };
}

/* Each path ends with NUL. One that has become a link or a folder would grant more than itself. */
static bool add_files(struct grants *grants, const char *fd_number, struct error *err)
{
    static struct buf paths; /* the grants point into it */
    int fd = (int)strtol(fd_number, NULL, 10);
    if (!fd_read_all(fd, 1024 * MIB, &paths, err))
        return false;
    struct slice rest = buf_slice(&paths);
    struct slice path;
    while (slice_split(&rest, '\0', &path)) {
        struct stat info;
        if (lstat(path.ptr, &info) == 0 && S_ISREG(info.st_mode))
            add_grant(grants, GRANT_READ, path.ptr);
    }
    return true;
}

static bool take_option(struct grants *grants, const char *name, const char *value,
                        struct error *err)
{
    for (size_t kind = 0; kind < COUNT(grant_names); kind++) {
        if (strcmp(grant_names[kind], name) == 0) {
            add_grant(grants, (enum grant_kind)kind, value);
            return true;
        }
    }
    if (strcmp(name, "--files") == 0)
        return add_files(grants, value, err);
    if (!set_limit(name, value))
        return fail_errno(err, ERR_WALL, "A limit in a profile could not be set.", name);
    return true;
}

/* Gives the command that follows the options, or NULL if a wall could not be built. */
static char **build_walls(int argc, char **argv, struct error *err)
{
    struct grants grants = { 0 };
    char **command = NULL;
    int at = 1;
    while (at + 2 < argc && strcmp(argv[at], "--") != 0) {
        if (!take_option(&grants, argv[at], argv[at + 1], err))
            goto out;
        at += 2;
    }
    if (at + 1 >= argc) {
        error_set(err, ERR_USAGE, "A cell needs a command to run.", "");
        goto out;
    }
    if (!landlock_enter(grants.items, grants.count, err))
        goto out;
    command = &argv[at + 1];
out:
    arena_free(&grants.arena);
    return command;
}

/* A /dev/null that was opened outside is on a mount that is not read-only. Through it, an agent
 * could set the times of the host's device, or under root its mode. */
static bool replace_devices(void)
{
    int own = open("/dev/null", O_RDWR);
    if (own < 0)
        return false;
    for (int fd = 0; fd <= CELL_STDERR_FD; fd++) {
        struct stat info;
        if (fstat(fd, &info) != 0 || !S_ISCHR(info.st_mode))
            continue;
        if (dup2(own, fd) < 0)
            return false;
    }
    return true;
}

/* Leaves the command its standard descriptors and its door, if it has one, and no others. */
static bool hand_over_descriptors(void)
{
    struct stat door;
    if (fstat(CELL_DOOR_FD, &door) != 0 || !S_ISSOCK(door.st_mode))
        close(CELL_DOOR_FD);
    /* This NUL tells whoever started the cell that its walls stand. */
    if (write(STDERR_FILENO, "", 1) != 1)
        return false;
    if (dup2(CELL_STDERR_FD, STDERR_FILENO) < 0)
        return false;
    return close_range(CELL_STDERR_FD, ~0U, 0) == 0;
}

int main(int argc, char **argv)
{
    struct error err;
    char **command = build_walls(argc, argv, &err);
    if (command == NULL)
        return cell_report_not_built(&err);
    if (!replace_devices())
        return 1;
    if (!hand_over_descriptors())
        return 1;
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(command[0], command);
    int status = errno == ENOENT ? 127 : 126; /* as in a shell */
    fprintf(stderr, "%s: %s\n", command[0], strerror(errno));
    return status;
}
