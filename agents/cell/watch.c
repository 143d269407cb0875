/* Ten times a second, adds up a cell's processes, memory and scratch space from /proc and from its
 * scratch folder, and ends the cell if any is past the profile's limit. */
#include "agents/cell/watch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/files.h"
#include "base/process.h"

enum { TICK_MS = 100, SCRATCH_FILES_MAX = 50000, SCRATCH_DEPTH_MAX = 100 };

enum { STAT_BLOCK_BYTES = 512, BUBBLEWRAP_PROCESSES = 2 };

struct usage {
    size_t processes, memory;
    size_t unlinked; /* bytes on that disk, in files that are open but have no name */
    dev_t disk;      /* that the scratch folder is on */
};

static size_t limit_of(const struct plan *plan, const char *name, size_t unit)
{
    const struct string_list *limits = &plan->profile.limits;
    for (size_t i = 0; i < limits->count; i += 2)
        if (strcmp(limits->items[i], name) == 0 && strcmp(limits->items[i + 1], "0") != 0)
            return strtoul(limits->items[i + 1], NULL, 10) * unit;
    return SIZE_MAX;
}

/* Gives "" if the process has just ended. */
static char *read_proc(const char *folder, const char *name, struct arena *arena)
{
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    struct buf text = { 0 };
    struct error gone;
    if (!file_read(path, MIB, &text, &gone))
        buf_truncate(&text, 0);
    return arena_take(arena, &text);
}

static size_t number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    if (at == NULL)
        return 0;
    return strtoul(at + strlen(label), NULL, 10);
}

static size_t bytes_taken(const struct stat *file)
{
    return (size_t)file->st_blocks * STAT_BLOCK_BYTES;
}

/* A file that has no name is in no folder to be counted. If it is not on the scratch folder's disk,
 * it is memory. */
static void measure_unlinked(const char *thread, struct usage *usage, struct arena *arena)
{
    DIR *open_files = opendir(arena_printf(arena, "%s/fd", thread));
    if (open_files == NULL)
        return;
    for (struct dirent *entry = readdir(open_files); entry != NULL; entry = readdir(open_files)) {
        struct stat file;
        if (fstatat(dirfd(open_files), entry->d_name, &file, 0) != 0)
            continue;
        if (!S_ISREG(file.st_mode) || file.st_nlink > 0)
            continue;
        if (file.st_dev == usage->disk)
            usage->unlinked += bytes_taken(&file);
        else
            usage->memory += bytes_taken(&file);
    }
    closedir(open_files);
}

/* This is the memory that only the cell pays for, so the files that it maps are left out. */
static size_t memory_in(const char *status)
{
    size_t kib = number_after(status, "\nRssAnon:");
    kib += number_after(status, "\nRssShmem:");
    kib += number_after(status, "\nVmSwap:");
    return kib * KIB;
}

static void measure(long pid, struct usage *usage, size_t most, struct arena *arena);

static void measure_children(const char *thread, struct usage *usage, size_t most,
                             struct arena *arena)
{
    char *rest = read_proc(thread, "children", arena);
    for (;;) {
        long child = strtol(rest, &rest, 10);
        if (child <= 0)
            return;
        measure(child, usage, most, arena);
    }
}

/* Adds a process and all below it to `usage`. Threads count as processes, and the count stops once
 * it is past `most`. */
static void measure(long pid, struct usage *usage, size_t most, struct arena *arena)
{
    const char *folder = arena_printf(arena, "/proc/%ld/task", pid);
    DIR *threads = opendir(folder);
    if (threads == NULL)
        return;
    size_t memory = 0;
    while (usage->processes <= most) {
        const struct dirent *entry = readdir(threads);
        if (entry == NULL)
            break;
        if (entry->d_name[0] == '.')
            continue;
        const char *thread = arena_printf(arena, "%s/%s", folder, entry->d_name);
        /* Threads share their memory, so we ask only until one has told us of it. */
        if (memory == 0) {
            const char *status = read_proc(thread, "status", arena);
            memory = memory_in(status);
            if (status[0] != '\0' && usage->processes >= BUBBLEWRAP_PROCESSES)
                measure_unlinked(thread, usage, arena);
        }
        usage->processes++;
        measure_children(thread, usage, most, arena);
    }
    usage->memory += memory;
    closedir(threads);
}

/* Adds the tree's size to `bytes`. One with too many files, or with a part that cannot be read,
 * counts as too large. */
static size_t add_tree(FTS *tree, size_t bytes)
{
    size_t files = 0;
    for (FTSENT *entry = fts_read(tree); entry != NULL; entry = fts_read(tree)) {
        files++;
        if (files > SCRATCH_FILES_MAX || entry->fts_level > SCRATCH_DEPTH_MAX)
            return SIZE_MAX;
        if (entry->fts_errno == ENOENT)
            continue; /* it was removed while we looked */
        if (entry->fts_errno != 0)
            return SIZE_MAX;
        if (entry->fts_info != FTS_DP) /* a folder is met again on the way out */
            bytes += bytes_taken(entry->fts_statp);
    }
    return bytes;
}

/* A tree that cannot be measured counts as too large. */
static size_t scratch_bytes(const char *path, size_t unlinked)
{
    char *roots[] = { (char *)path, NULL };
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (tree == NULL)
        return unlinked;
    size_t bytes = add_tree(tree, unlinked);
    fts_close(tree);
    return bytes;
}

static enum cell_limit check(const struct plan *plan, pid_t bwrap)
{
    const char *scratch = plan->scratch;
    struct usage usage = { 0 };
    struct stat folder;
    if (scratch != NULL && stat(scratch, &folder) == 0)
        usage.disk = folder.st_dev;
    size_t processes = limit_of(plan, "processes", 1);
    struct arena arena = { 0 };
    measure(bwrap, &usage, processes, &arena);
    arena_free(&arena);

    if (usage.processes >= processes)
        return CELL_PROCESSES;
    if (usage.memory > limit_of(plan, "memory_mb", MIB))
        return CELL_MEMORY;
    if (scratch == NULL)
        return CELL_WITHIN;
    if (scratch_bytes(scratch, usage.unlinked) > limit_of(plan, "scratch_mb", MIB))
        return CELL_DISK;
    return CELL_WITHIN;
}

int watch_cell(const struct plan *plan, pid_t bwrap)
{
    int pidfd = (int)syscall(SYS_pidfd_open, bwrap, 0);
    if (pidfd < 0 || (plan->profile.ahead && !ahead_await_use(plan, pidfd))) {
        process_end(&bwrap); /* what cannot be watched, or is out of date, is not left to run */
        return 1;
    }
    /* Whoever waits for the end of a pipe or the door must not be waiting for us. */
    close_range(0, CELL_STDERR_FD - 1, 0);
    enum { ENDED, STATUS };
    struct pollfd news[] = { [ENDED] = { .fd = pidfd, .events = POLLIN },
                             [STATUS] = { .fd = plan->status, .events = POLLIN } };
    struct error why;
    enum cell_limit reached = CELL_WITHIN;
    while (reached == CELL_WITHIN) {
        if (poll(news, COUNT(news), TICK_MS) <= 0)
            reached = check(plan, bwrap);
        else if (news[ENDED].revents != 0)
            return process_wait(bwrap);
        else if (ahead_has_succeeded(plan))
            return 0;
    }
    process_end(&bwrap);
    if (cell_reached_limit((int)reached, &why))
        dprintf(CELL_STDERR_FD, "airlock: %s\n", why.message);
    /* Else every later turn of the conversation would end at once. */
    if (reached == CELL_DISK && !folder_remove(plan->scratch, &why))
        dprintf(CELL_STDERR_FD, "airlock: %s\n", why.message);
    return (int)reached;
}
