#include "base/cell.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"

/* False if the launcher died in silence. A child that it was still setting up then waits for it
 * for ever, and holds `report` open. */
static bool await_report(int report, pid_t launcher)
{
    struct pollfd items[] = { { .fd = report, .events = POLLIN },
                              { .fd = (int)syscall(SYS_pidfd_open, launcher, 0),
                                .events = POLLIN } };
    while (poll(items, COUNT(items), -1) < 0 && errno == EINTR)
        continue;
    fd_close(&items[1].fd);
    return items[0].revents != 0;
}

/* Until the command runs, standard error belongs to the launcher and bubblewrap. They write why
 * they failed, or one NUL when the walls stand. Closes `report`. */
static bool await_walls(int report, pid_t *pid, struct error *err)
{
    char said[sizeof err->detail] = { 0 };
    for (size_t len = 0; len < sizeof said - 1 && await_report(report, *pid);) {
        ssize_t got = read(report, said + len, sizeof said - 1 - len);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            break;
        if (memchr(said + len, '\0', (size_t)got) != NULL)
            return close(report) == 0;
        len += (size_t)got;
    }
    struct slice reason = slice_trim(slice_of(said));
    close(report); /* it may have more to say */
    int status = process_wait(*pid);
    *pid = 0;
    if (status == 128 + SIGKILL)
        return fail(err, ERR_SERVICE, "A cell was killed as it started. Try again.");
    if (status == error_exit_status(ERR_POLICY))
        return fail_with(err, ERR_POLICY, "Those settings would open a wall, so nothing was run.",
                         "%.*s", (int)reason.len, reason.ptr);
    if (status == CELL_NOT_BUILT)
        return fail_with(err, ERR_WALL, "Airlock could not build its walls, so nothing was run.",
                         "%.*s", (int)reason.len, reason.ptr);
    return fail_with(err, ERR_BUSY,
                     "Airlock could not build its walls, so nothing was run. If a shared folder "
                     "changed while it did, try again. Otherwise it needs bubblewrap 0.8 or later, "
                     "and user namespaces: set the sysctl user.max_user_namespaces above 0, and on "
                     "Ubuntu give bwrap an AppArmor profile.",
                     "%.*s", (int)reason.len, reason.ptr);
}

static bool make_pipe(int ends[2], struct error *err)
{
    return pipe2(ends, O_CLOEXEC) == 0 ||
           fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.", "pipe");
}

static bool try_start(const struct cell *cell, bool is_hopeful, pid_t *pid, struct error *err)
{
    int report[2];
    *pid = 0;
    if (!make_pipe(report, err))
        return false;
    struct arena arena = { 0 };
    const char **argv = NULL;
    size_t argc = 0;
    ARENA_PUSH(&arena, argv, argc, path_in(PLACE_LIBEXEC, "airlock-cell"));
    if (is_hopeful)
        ARENA_PUSH(&arena, argv, argc, CELL_HOPEFUL_OPTION);
    ARENA_PUSH(&arena, argv, argc, cell->profile);
    ARENA_PUSH(&arena, argv, argc, cell->conversation ? cell->conversation : "");
    for (const char *const *word = cell->argv; *word != NULL; word++)
        ARENA_PUSH(&arena, argv, argc, *word);
    ARENA_PUSH(&arena, argv, argc, NULL);
    struct spawn spawn = { .argv = argv,
                           .fds = { cell->in, cell->out, report[1], cell->door, cell->errors },
                           .fd_count = CELL_STDERR_FD + 1 };
    bool ok = process_spawn(&spawn, pid, err);
    close(report[1]);
    if (!ok)
        close(report[0]);
    ok = ok && await_walls(report[0], pid, err);
    arena_free(&arena);
    return ok;
}

/* bubblewrap does not say why it failed but in prose. One cause passes: a shared folder that
 * changed after it was surveyed. So each of its failures is tried again, and one that lasts is a
 * wall's. */
bool cell_start(const struct cell *cell, pid_t *pid, struct error *err)
{
    if (cell->is_hopeful && try_start(cell, true, pid, err))
        return true;
    for (int tries = 0; tries < 5; tries++) {
        if (try_start(cell, false, pid, err))
            return true;
        if (err->code != ERR_BUSY)
            return false;
    }
    err->code = ERR_WALL;
    return false;
}

bool cell_reached_limit(int status, struct error *err)
{
    static const char *const messages[] = {
        "The cell started too many programs, and was ended. Ask for less at a time.",
        "The cell used too much memory, and was ended. Ask for less at a time.",
        "The cell filled its scratch folder, so it was ended and the folder emptied. Ask for less.",
    };
    bool reached = status >= CELL_PROCESSES && status <= CELL_DISK;
    if (reached)
        error_set(err, ERR_AGENT, messages[status - CELL_PROCESSES], "");
    return reached;
}

static bool collect(const struct cell_filter *filter, int fd, struct buf *out, struct error *err)
{
    int64_t deadline = clock_ms() + (int64_t)filter->seconds * 1000;
    while (out->len <= filter->output_max) {
        int ready = poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, clock_until(deadline));
        if (ready == 0 || clock_ms() > deadline)
            return fail_with(err, ERR_LIMIT, "Reading that took too long. Use a smaller part.",
                             "the limit is %d seconds", filter->seconds);
        ssize_t got = -1;
        if (ready > 0)
            got = read(fd, buf_reserve(out, 64 * KIB), 64 * KIB);
        if (got == 0)
            return true;
        if (got > 0)
            buf_commit(out, (size_t)got);
        else if (errno != EINTR) /* the person's programs catch signals, such as a resize */
            return fail_errno(err, ERR_FAILED, "A cell's answer was lost. Try again.", "read");
    }
    return fail_with(err, ERR_LIMIT, "That holds too much text. Use a smaller part of it.",
                     "the limit is %zu KiB", filter->output_max / KIB);
}

/* bubblewrap holds the pipe too, so its end means that the cell has ended. Closes `output`. */
static bool await_filter(const struct cell_filter *filter, pid_t pid, int output,
                         struct buf *untrusted_output, int *status, struct error *err)
{
    bool ok = collect(filter, output, untrusted_output, err);
    close(output);
    if (ok)
        *status = process_wait(pid);
    else
        process_end(&pid);
    return ok;
}

/* Closes `input`. */
static bool start_filter(const struct cell_filter *filter, int input, pid_t *pid, int *output,
                         struct error *err)
{
    int ends[2] = { -1, -1 };
    bool ok = make_pipe(ends, err);
    struct cell cell = { filter->profile, NULL, filter->argv, input, ends[1], -1, -1, false };
    if (ok)
        ok = cell_start(&cell, pid, err);
    close(input);
    fd_close(&ends[1]);
    if (!ok)
        fd_close(&ends[0]);
    *output = ends[0];
    return ok;
}

bool cell_filter(const struct cell_filter *filter, struct buf *untrusted_output, int *status,
                 struct error *err)
{
    int input, output;
    pid_t pid;
    if (!fd_from_bytes(&input, filter->input, err))
        return false;
    if (!start_filter(filter, input, &pid, &output, err))
        return false;
    return await_filter(filter, pid, output, untrusted_output, status, err);
}

bool cell_build_ahead(const struct cell_filter *filter, struct cell_ahead *cell, struct error *err)
{
    int ends[2];
    cell->pid = 0;
    if (!make_pipe(ends, err))
        return false;
    cell->input = ends[1];
    if (start_filter(filter, ends[0], &cell->pid, &cell->output, err))
        return true;
    fd_close(&cell->input);
    return false;
}

bool cell_filter_ahead(struct cell_ahead *cell, const struct cell_filter *filter,
                       struct buf *untrusted_output, int *status, struct error *err)
{
    pid_t pid = cell->pid;
    cell->pid = 0;
    bool was_taken = fd_write_all(cell->input, filter->input);
    fd_close(&cell->input);
    if (was_taken)
        return await_filter(filter, pid, cell->output, untrusted_output, status, err);
    fd_close(&cell->output);
    process_end(&pid);
    return fail(err, ERR_SERVICE, "A cell was killed while it waited. Try again.");
}
