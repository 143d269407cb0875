/* Two cells that can read one file can signal through the kernel's caches: one reads some pages or
 * names, and the other later times its own reads. So a cell of the web side is shown only copies.
 *
 * They are made in another cell, which sees what this one would have seen and nothing private. Here
 * we only check that they are current, and mount them in place of the originals. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "agents/cell/plan.h"
#include "base/cell.h"
#include "base/files.h"
#include "base/paths.h"
#include "ipc/copy_list.h"

#define LIST_MAX (256 * MIB)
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

static bool was_made_by(struct slice first_record, struct string_list command)
{
    struct buf lines = { 0 };
    for (size_t i = 0; i < command.count; i++)
        buf_printf(&lines, "%s\n", command.items[i]);
    bool same = slice_equal(first_record, buf_slice(&lines));
    buf_free(&lines);
    return same;
}

/* The last mount that covers the path is the one that shows. NULL if the cell makes it itself. */
static const struct bind *bind_of(const struct plan *plan, const char *inside)
{
    for (size_t i = plan->bind_count; i > 0; i--)
        if (path_within(inside, plan->binds[i - 1].inside))
            return &plan->binds[i - 1];
    return NULL;
}

static bool is_current(struct plan *plan, const char *files, struct slice untrusted_record)
{
    struct slice stamp;
    if (!slice_split(&untrusted_record, ' ', &stamp))
        return false;
    const char *inside = arena_text(&plan->arena, untrusted_record);
    const struct bind *bind = bind_of(plan, inside);
    if (bind == NULL)
        return true;
    const char *below = inside + strlen(bind->inside);
    const char *source = plan->bwrap.items[bind->source_at];
    int follow = below[0] == '\0' ? 0 : AT_SYMLINK_NOFOLLOW; /* a mount follows its source's link */
    struct stat original;
    if (fstatat(AT_FDCWD, arena_printf(&plan->arena, "%s%s", source, below), &original, follow) !=
        0)
        return slice_equal(stamp, slice_of(STAMP_OF_NOTHING));
    if (!slice_equal(stamp, slice_of(copy_stamp(&original, &plan->arena))))
        return false;
    if (!S_ISREG(original.st_mode))
        return true;

    /* A power cut can leave a copy empty. */
    struct stat copy;
    if (lstat(plan_join(plan, files, inside), &copy) != 0)
        return false;
    return copy.st_size == original.st_size;
}

static bool all_are_current(struct plan *plan, const char *folder, struct string_list command)
{
    struct buf untrusted_list = { 0 };
    struct error none_yet;
    bool current =
        file_read(plan_join(plan, folder, COPY_LIST), LIST_MAX, &untrusted_list, &none_yet);
    struct slice rest = buf_slice(&untrusted_list);
    struct slice record;
    if (current)
        current = slice_split(&rest, '\0', &record) && was_made_by(record, command);
    const char *files = plan_join(plan, folder, COPY_FILES);
    while (current && slice_split(&rest, '\0', &record))
        current = is_current(plan, files, record);
    buf_free(&untrusted_list);
    return current;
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

static bool refresh(struct plan *plan, const char *folder, struct error *err)
{
    if (!folder_make(folder, err))
        return false;
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = lock >= 0 && flock(lock, LOCK_EX) == 0;
    if (!ok)
        error_errno(err, ERR_WALL, "Airlock's folder must be your own.", folder);
    struct string_list command = copier_command(plan);
    if (ok && !all_are_current(plan, folder, command))
        ok = run_copier(plan, command, err);
    fd_close(&lock);
    return ok;
}

bool plan_copies(struct plan *plan, struct error *err)
{
    const char *folder = plan_copies_folder(plan, plan->profile.copier);
    if (!refresh(plan, folder, err))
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
