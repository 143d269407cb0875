/* A cell that is built ahead waits for its input. Its mounts still show the
 * folders that they were made from. If one of those has been made or replaced since, the cell would
 * work on old data, so its result must not count. */
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/cell/plan.h"

/* A folder that is held open keeps its number even if it is removed, so no other can pass for it.
 */
void ahead_note_sources(struct plan *plan)
{
    for (size_t i = 0; i < plan->bind_count; i++) {
        struct bind *bind = &plan->binds[i];
        bind->held = open(bind->source, O_PATH | O_CLOEXEC);
        if (bind->held >= 0) /* then it must not be passed over if it goes before it is mounted */
            plan->bwrap.items[bind->source_at - 1] = "--ro-bind";
    }
}

static bool is_unchanged(const struct bind *bind)
{
    struct stat then, now;
    if (stat(bind->source, &now) != 0)
        return bind->held < 0;
    if (fstat(bind->held, &then) != 0)
        return false;
    return then.st_dev == now.st_dev && then.st_ino == now.st_ino;
}

bool ahead_await_use(const struct plan *plan, int bwrap_pidfd)
{
    struct pollfd items[] = { { .fd = STDIN_FILENO }, /* only its end is reported */
                              { .fd = bwrap_pidfd, .events = POLLIN } };
    if (poll(items, COUNT(items), -1) <= 0)
        return false;
    for (size_t i = 0; i < plan->bind_count; i++)
        if (!is_unchanged(&plan->binds[i]))
            return false;
    return true;
}

/* Taking a cell down takes longer than a short scan, and bubblewrap tells how the command ended
 * before it does that. Only bubblewrap can write to this pipe. */
bool ahead_ask_for_status(struct plan *plan, struct error *err)
{
    int ends[2];
    if (pipe(ends) != 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) != 0)
        return fail_errno(err, ERR_WALL, "Too many files are open. Close some programs.", "pipe");
    BWRAP(plan, "--json-status-fd", arena_printf(&plan->arena, "%d", ends[1]));
    plan->status = ends[0];
    return true;
}

bool ahead_has_succeeded(const struct plan *plan)
{
    char said[PIPE_BUF] = { 0 };
    if (read(plan->status, said, sizeof said - 1) <= 0)
        return false;
    return strstr(said, "\"exit-code\": 0 ") != NULL;
}
