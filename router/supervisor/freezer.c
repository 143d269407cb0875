/* A stopped process is woken only by SIGCONT. That comes from a process that runs, or from a kind
 * of timer that no cell can make. So a tree that was once all stopped at one moment stays stopped.
 *
 * We cannot look at all of it in one moment. But if two looks find every thread stopped, and none
 * has been scheduled between them, then there was such a moment. */
#include "router/supervisor/freezer.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/files.h"

/* The web side's cell starts after this, so it is short. Honest programs stop within a millisecond.
 */
enum { SETTLE_MS = 100 };
/* The kernel limits an account's pipes, so a web cell that used up the rest could count these. They
 * and the most that it may hold are together well under that limit. */
enum { PIPES_MAX = 128, THREADS_MAX = 1024 };

struct look {
    struct arena arena;
    int signal; /* to send to each process, or 0 */
    bool all_stopped;
    struct buf switches;        /* each thread, and how often it has left a processor */
    struct string_list threads; /* their folders in /proc */
};

/* Gives "" if the thread has just ended. */
static char *read_proc(struct look *look, const char *thread, const char *name)
{
    struct buf text = { 0 };
    struct error gone;
    if (!file_read(arena_printf(&look->arena, "%s/%s", thread, name), MIB, &text, &gone))
        buf_truncate(&text, 0);
    return arena_take(&look->arena, &text);
}

static unsigned long number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    if (at == NULL)
        return 0;
    return strtoul(at + strlen(label), NULL, 10);
}

/* The kernel escapes a line end in a thread's name, so a name cannot pass for one of these lines.
 */
static void look_at_thread(struct look *look, const char *thread)
{
    const char *status = read_proc(look, thread, "status");
    bool has_ended = strstr(status, "\nState:\tZ") != NULL;
    if (!has_ended && strstr(status, "\nState:\tT") == NULL)
        look->all_stopped = false;
    buf_printf(&look->switches, "%s %lu %lu\n", thread,
               number_after(status, "\nvoluntary_ctxt_switches:"),
               number_after(status, "\nnonvoluntary_ctxt_switches:"));
    if (!has_ended)
        ARENA_PUSH(&look->arena, look->threads.items, look->threads.count, thread);
}

static void look_at_tree(struct look *look, pid_t pid)
{
    if (look->signal != 0)
        kill(pid, look->signal);
    const char *folder = arena_printf(&look->arena, "/proc/%d/task", pid);
    DIR *threads = NULL;
    if (look->threads.count < THREADS_MAX)
        threads = opendir(folder);
    if (threads == NULL) {
        look->all_stopped = false;
        return;
    }
    for (const struct dirent *entry = readdir(threads); entry != NULL; entry = readdir(threads)) {
        if (entry->d_name[0] == '.')
            continue;
        const char *thread = arena_printf(&look->arena, "%s/%s", folder, entry->d_name);
        look_at_thread(look, thread);
        char *children = read_proc(look, thread, "children");
        for (long child = strtol(children, &children, 10); child > 0;
             child = strtol(children, &children, 10))
            look_at_tree(look, (pid_t)child);
    }
    closedir(threads);
}

static void look_again(struct look *look, pid_t root, int signal)
{
    arena_free(&look->arena);
    buf_free(&look->switches);
    *look = (struct look){ .signal = signal, .all_stopped = true };
    look_at_tree(look, root);
}

static void look_free(struct look *look)
{
    arena_free(&look->arena);
    buf_free(&look->switches);
}

struct pipes {
    ino_t inodes[PIPES_MAX];
    size_t count;
};

static bool add_pipe(struct pipes *pipes, ino_t inode)
{
    for (size_t i = 0; i < pipes->count; i++)
        if (pipes->inodes[i] == inode)
            return true;
    if (pipes->count == PIPES_MAX)
        return false;
    pipes->inodes[pipes->count] = inode;
    pipes->count++;
    return true;
}

/* Descriptors that wait in a socket cannot be looked at, and count against the account too. */
static bool descriptor_is_modest(struct look *look, const char *thread, const char *number,
                                 struct pipes *pipes)
{
    struct stat file;
    if (stat(arena_printf(&look->arena, "%s/fd/%s", thread, number), &file) != 0)
        return false;
    if (S_ISFIFO(file.st_mode))
        return add_pipe(pipes, file.st_ino);
    if (!S_ISSOCK(file.st_mode))
        return true;
    const char *info = read_proc(look, thread, arena_printf(&look->arena, "fdinfo/%s", number));
    return number_after(info, "\nscm_fds:") == 0;
}

static bool thread_is_modest(struct look *look, const char *thread, struct pipes *pipes,
                             int64_t deadline)
{
    DIR *descriptors = opendir(arena_printf(&look->arena, "%s/fd", thread));
    if (descriptors == NULL)
        return false;
    bool modest = true;
    for (const struct dirent *entry = readdir(descriptors); modest && entry != NULL;
         entry = readdir(descriptors))
        if (entry->d_name[0] != '.')
            modest = descriptor_is_modest(look, thread, entry->d_name, pipes);
    closedir(descriptors);
    return modest && clock_ms() < deadline;
}

static bool holds_little(struct look *look)
{
    struct pipes pipes = { 0 };
    int64_t deadline = clock_ms() + SETTLE_MS;
    for (size_t i = 0; i < look->threads.count; i++)
        if (!thread_is_modest(look, look->threads.items[i], &pipes, deadline))
            return false;
    return true;
}

static bool has_settled(struct look *first, struct look *second, pid_t root)
{
    look_again(first, root, SIGSTOP);
    if (!first->all_stopped)
        return false;
    look_again(second, root, 0);
    if (!second->all_stopped)
        return false;
    return slice_equal(buf_slice(&first->switches), buf_slice(&second->switches));
}

bool freeze_tree(pid_t root)
{
    struct look first = { 0 };
    struct look second = { 0 };
    int64_t deadline = clock_ms() + SETTLE_MS;
    bool frozen = has_settled(&first, &second, root);
    while (!frozen && clock_ms() < deadline) {
        clock_sleep(1);
        frozen = has_settled(&first, &second, root);
    }
    if (frozen)
        frozen = holds_little(&second);
    look_free(&first);
    look_free(&second);
    return frozen;
}

void thaw_tree(pid_t root)
{
    struct look look = { 0 };
    look_again(&look, root, SIGCONT);
    look_free(&look);
}
