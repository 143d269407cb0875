/* A cell that is built ahead waits for its input, perhaps for days. Its mounts still show the
 * folders that they were made from. If one of those has been made or replaced since, the cell would
 * work on old data, so its result must not count. */
#include <poll.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/cell/plan.h"

/* A mounted folder keeps its number, so no other can come to have it. */
static const char *identity_of(struct plan *plan, const struct bind *bind)
{
    struct stat source;
    if (stat(plan->bwrap.items[bind->source_at], &source) != 0)
        return "";
    return arena_printf(&plan->arena, "%ju:%ju", (uintmax_t)source.st_dev,
                        (uintmax_t)source.st_ino);
}

void ahead_note_sources(struct plan *plan)
{
    for (size_t i = 0; i < plan->bind_count; i++)
        plan->binds[i].identity = identity_of(plan, &plan->binds[i]);
}

bool ahead_await_use(struct plan *plan, int bwrap_pidfd)
{
    struct pollfd items[] = { { .fd = STDIN_FILENO }, /* only its end is reported */
                              { .fd = bwrap_pidfd, .events = POLLIN } };
    if (poll(items, COUNT(items), -1) <= 0)
        return false;
    for (size_t i = 0; i < plan->bind_count; i++)
        if (strcmp(plan->binds[i].identity, identity_of(plan, &plan->binds[i])) != 0)
            return false;
    return true;
}
