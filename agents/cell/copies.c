/* Two cells that can read one file can signal through the kernel's caches: one reads some pages or
 * names, and the other later times its own reads. So a cell of the web side is shown only copies.
 *
 * They are made in another cell, which sees what this one would have seen and nothing private. Here
 * we only have stale ones made again, and mount them in place of the originals. */
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "agents/cell/plan.h"
#include "base/cell.h"
#include "base/files.h"
#include "base/paths.h"
#include "ipc/copy_list.h"

enum { COPY_SECONDS = 3600 };

const char *plan_copies_folder(struct plan *plan, const char *copier)
{
    return plan_real(plan, path_in(PLACE_DATA, plan_join(plan, "web-copies", copier)));
}

/* The copier's arguments: the agent's command, and then all that is wanted. */
static struct string_list copier_command(struct plan *plan)
{
    struct string_list words = { 0 };
    struct string_list agent = plan_setting(plan, plan->profile.agent, "agent");
    const char *agent_command = agent.count > 0 ? agent.items[0] : "";
    plan_add(plan, &words, (const char *[]){ "/airlock/copier", agent_command, NULL });
    for (size_t i = 0; i < plan->profile.copy.count; i++)
        ARENA_PUSH(&plan->arena, words.items, words.count, plan->profile.copy.items[i]);
    for (size_t i = 0; i < plan->to_copy.count; i++)
        ARENA_PUSH(&plan->arena, words.items, words.count, plan->to_copy.items[i]);
    return words;
}

static bool run_copier(struct plan *plan, struct string_list command, struct error *err)
{
    ARENA_PUSH(&plan->arena, command.items, command.count, NULL);
    struct cell_filter copier = { .profile = plan->profile.copier,
                                  .argv = command.items,
                                  .output_max = 64 * KIB,
                                  .seconds = COPY_SECONDS };
    struct buf said = { 0 };
    int status = 0;
    bool ok = cell_filter(&copier, &said, &status, err);
    if (ok && status != 0)
        ok = fail_with(err, ERR_WALL,
                       "The web side's own copies of its programs could not be made. Make room on "
                       "the disk. Or, to let the sides share files and signal through them, run: "
                       "airlock config set web.own_files off",
                       "%s", buf_text(&said));
    buf_free(&said);
    return ok;
}

/* No copier runs while it is held. */
static bool lock(struct plan *plan, const char *folder, struct error *err)
{
    if (!folder_make(folder, err))
        return false;
    plan->copies_lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (plan->copies_lock < 0 || flock(plan->copies_lock, LOCK_EX) != 0)
        return fail_errno(err, ERR_WALL, "Airlock's folder must be your own.", folder);
    return true;
}

static bool refresh(struct plan *plan, const char *folder, struct error *err)
{
    struct string_list command = copier_command(plan);
    bool ok = copies_are_current(plan, folder, command) || run_copier(plan, command, err);
    fd_close(&plan->copies_lock);
    return ok;
}

bool plan_confirm_copies(struct plan *plan)
{
    const char *folder = plan_copies_folder(plan, plan->profile.copier);
    bool current = copies_are_current(plan, folder, copier_command(plan));
    fd_close(&plan->copies_lock);
    return current;
}

bool plan_copies(struct plan *plan, struct error *err)
{
    const char *folder = plan_copies_folder(plan, plan->profile.copier);
    if (!lock(plan, folder, err))
        return false;
    if (!plan->is_hopeful && !refresh(plan, folder, err))
        return false;
    const char *files = plan_join(plan, folder, COPY_FILES);
    for (size_t i = 0; i < plan->bind_count; i++) {
        const struct bind *bind = &plan->binds[i];
        /* The copier is not trusted, and a link of its making could lead anywhere on the host. */
        const char *copy = plan_real(plan, arena_printf(&plan->arena, "%s%s", files, bind->inside));
        if (!path_within(copy, files))
            return fail_with(err, ERR_WALL,
                             "The web side's copies are damaged. Remove their folder, and they "
                             "will be made again.",
                             "%s", folder);
        plan->bwrap.items[bind->source_at - 1] = "--ro-bind-try"; /* not all are wanted */
        plan->bwrap.items[bind->source_at] = copy;
    }
    return true;
}
