#include "agents/inside/reader/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"

enum { TICK_MS = 500 };

int child_input(struct slice bytes)
{
    struct error err;
    int fd;
    if (!fd_from_bytes(&fd, bytes, &err))
        out_of_memory();
    return fd;
}

/* Not process_spawn(): parsers need TMPDIR and OMP_THREAD_LIMIT, and a fork of a large indexer
 * for each file would be slow. */
static bool start(const struct child *child, int output, int errors, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool ok =
        posix_spawn_file_actions_adddup2(&actions, child->input, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO) == 0 &&
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) == 0 &&
        posix_spawnp(pid, child->argv[0], &actions, NULL, (char *const *)child->argv, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return ok;
}

static int64_t waited_ms;

int child_seconds_waited(void)
{
    return (int)(waited_ms / 1000);
}

void child_forget_waits(void)
{
    waited_ms = 0;
}

/* Time is counted in ticks, so a spell in which the cell or the machine stood still counts as one.
 */
static int collect(const struct child *child, int fd, struct buf *output)
{
    int64_t allowed_ms = waited_ms + (int64_t)child->seconds * 1000;
    for (size_t before = output->len; output->len - before <= child->output_max;) {
        if (waited_ms >= allowed_ms)
            return CHILD_TOO_SLOW;
        int64_t start_ms = clock_ms();
        int ready = poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, TICK_MS);
        int64_t passed_ms = clock_ms() - start_ms;
        waited_ms += passed_ms < TICK_MS ? passed_ms : TICK_MS;
        if (ready <= 0)
            continue;
        ssize_t got = read(fd, buf_reserve(output, 64 * KIB), 64 * KIB);
        buf_commit(output, got > 0 ? (size_t)got : 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return 0;
    }
    return CHILD_TOO_MUCH;
}

int child_run(const struct child *child, struct buf *output, struct buf *complaints)
{
    int out[2] = { -1, -1 }, errors[2] = { -1, -1 };
    pid_t pid = 0;
    lseek(child->input, 0, SEEK_SET);
    /* Complaints past the pipe's size are dropped, so they neither block nor pile up. */
    bool started = pipe2(out, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC | O_NONBLOCK) == 0 &&
                   start(child, out[1], errors[1], &pid);
    fd_close(&out[1]);
    fd_close(&errors[1]);
    int status = started ? collect(child, out[0], output) : CHILD_NOT_STARTED;
    if (status == 0)
        status = process_wait(pid);
    else if (started)
        process_end(&pid);
    if (complaints != NULL) {
        ssize_t got = read(errors[0], buf_reserve(complaints, 64 * KIB), 64 * KIB);
        buf_commit(complaints, got > 0 ? (size_t)got : 0);
    }
    fd_close(&out[0]);
    fd_close(&errors[0]);
    return status;
}
