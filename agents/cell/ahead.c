/* A cell that is built ahead waits for its input. Its mounts still show the
 * folders that they were made from. If one of those has been made or replaced since, the cell would
 * work on old data, so its result must not count. */
#include <fcntl.h>
#include <poll.h>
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
