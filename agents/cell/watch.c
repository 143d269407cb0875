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

struct usage {
    size_t processes, memory, unlinked;
    dev_t disk; /* that the scratch folder is on */
};

static size_t limit_of(const struct plan *plan, const char *name, size_t unit)
{
    const struct string_list *limits = &plan->profile.limits;
    for (size_t i = 0; i < limits->count; i += 2)
        if (strcmp(limits->items[i], name) == 0 && strcmp(limits->items[i + 1], "0") != 0)
            return strtoul(limits->items[i + 1], NULL, 10) * unit;
    return SIZE_MAX;
}

/* Empty if the process has just ended. */
static const char *read_proc(const char *folder, const char *name, struct arena *arena)
{
    struct buf text = { 0 };
    struct error gone;
    bool ok = file_read(arena_printf(arena, "%s/%s", folder, name), MIB, &text, &gone);
    const char *copy = arena_strdup(arena, ok ? buf_text(&text) : "");
    buf_free(&text);
    return copy;
}

static size_t number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    return at ? strtoul(at + strlen(label), NULL, 10) : 0;
}

/* A file that has no name is in no folder to be counted. On no disk, it is memory. */
static void measure_unlinked(const char *thread, struct usage *usage, struct arena *arena)
{
    DIR *open_files = opendir(arena_printf(arena, "%s/fd", thread));
    struct stat file;
    for (struct dirent *entry; open_files != NULL && (entry = readdir(open_files)) != NULL;)
        if (fstatat(dirfd(open_files), entry->d_name, &file, 0) == 0 && S_ISREG(file.st_mode) &&
            file.st_nlink == 0)
            *(file.st_dev == usage->disk ? &usage->unlinked : &usage->memory) +=
                (size_t)file.st_blocks * 512;
    if (open_files != NULL)
        closedir(open_files);
}

/* Threads count as processes. Memory is what only the cell pays for, and not the files it maps. */
static void measure(long pid, struct usage *usage, size_t most, struct arena *arena)
{
    const char *folder = arena_printf(arena, "/proc/%ld/task", pid);
    DIR *threads = opendir(folder);
    size_t memory = 0;
    for (struct dirent *entry; threads && usage->processes <= most && (entry = readdir(threads));) {
        if (entry->d_name[0] == '.')
            continue;
        const char *thread = arena_printf(arena, "%s/%s", folder, entry->d_name);
        const char *status = memory == 0 ? read_proc(thread, "status", arena) : "";
        memory += (number_after(status, "\nRssAnon:") + number_after(status, "\nRssShmem:") +
                   number_after(status, "\nVmSwap:")) *
                  KIB;
        if (status[0] != '\0' && usage->processes > 1) /* the first two are bubblewrap */
            measure_unlinked(thread, usage, arena);
        usage->processes++;
        char *rest = (char *)read_proc(thread, "children", arena);
        for (long child; (child = strtol(rest, &rest, 10)) > 0;)
            measure(child, usage, most, arena);
    }
    usage->memory += memory;
    if (threads != NULL)
        closedir(threads);
}

/* A tree that cannot be measured counts as too large. */
static size_t scratch_bytes(const char *path, size_t bytes)
{
    size_t files = 0;
    FTS *tree = fts_open((char *[]){ (char *)path, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; tree != NULL && bytes != SIZE_MAX && (entry = fts_read(tree)) != NULL;) {
        bool vanished = entry->fts_errno == ENOENT;
        if (++files > SCRATCH_FILES_MAX || entry->fts_level > SCRATCH_DEPTH_MAX ||
            (entry->fts_errno != 0 && !vanished))
            bytes = SIZE_MAX;
        else if (!vanished && entry->fts_info != FTS_DP)
            bytes += (size_t)entry->fts_statp->st_blocks * 512;
    }
    if (tree != NULL)
        fts_close(tree);
    return bytes;
}

static enum cell_limit check(const struct plan *plan, pid_t bwrap)
{
    const char *scratch = plan->scratch;
    struct arena arena = { 0 };
    struct stat folder;
    struct usage usage = { .disk = scratch && stat(scratch, &folder) == 0 ? folder.st_dev : 0 };
    size_t processes = limit_of(plan, "processes", 1);
    measure(bwrap, &usage, processes, &arena);
    arena_free(&arena);
    if (usage.processes >= processes)
        return CELL_PROCESSES;
    if (usage.memory > limit_of(plan, "memory_mb", MIB))
        return CELL_MEMORY;
    return scratch && scratch_bytes(scratch, usage.unlinked) > limit_of(plan, "scratch_mb", MIB)
               ? CELL_DISK
               : CELL_WITHIN;
}

int watch_cell(const struct plan *plan, pid_t bwrap)
{
    /* Whoever waits for the end of a pipe or the door must not be waiting for us. */
    close_range(0, CELL_STDERR_FD - 1, 0);
    struct pollfd ended = { (int)syscall(SYS_pidfd_open, bwrap, 0), POLLIN, 0 };
    struct error why;
    enum cell_limit reached = CELL_WITHIN;
    while (ended.fd >= 0 && reached == CELL_WITHIN) {
        if (poll(&ended, 1, TICK_MS) > 0)
            return process_wait(bwrap);
        reached = check(plan, bwrap);
    }
    process_end(&bwrap);
    if (cell_reached_limit((int)reached, &why))
        dprintf(CELL_STDERR_FD, "airlock: %s\n", why.message);
    /* Else every later turn of the conversation would end at once. */
    if (reached == CELL_DISK && !folder_remove(plan->scratch, &why))
        dprintf(CELL_STDERR_FD, "airlock: %s\n", why.message);
    return reached == CELL_WITHIN ? 1 : (int)reached;
}
