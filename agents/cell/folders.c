/* The shared folders in a cell. Two things keep what is withheld from it.
 *
 * Landlock lets it open only the very files that the survey found to be shared. That holds for any
 * number of files, through any link, and for a file that is made or replaced later.
 *
 * Mounts take the names away too, as far as they can: each costs time, and bubblewrap takes at most
 * 9,000 arguments. */
#include <fcntl.h>

#include "agents/cell/plan.h"
#include "agents/cell/sharing/survey.h"
#include "base/files.h"

enum { BINDS_MAX = 128, COVERS_MAX = 2000 };

struct view {
    struct plan *plan;
    struct survey survey;
    size_t binds_left, covers_left;
    struct survey uncovered; /* withheld folders whose names could not be taken away */
};

static void show(struct view *view, const struct entry *entry)
{
    if (S_ISLNK(entry->mode))
        plan_copy_link(view->plan, entry->path, entry->path);
    else
        BWRAP(view->plan, "--ro-bind-try", entry->path, entry->path);
}

/* Puts an empty folder in its place, and brings back what is shared. */
static void withhold_names_in(struct view *view, const struct entry *folder)
{
    struct entry **children = view->survey.entries + folder->first_child;
    size_t shown = 0;
    for (size_t i = 0; i < folder->children; i++)
        shown += children[i]->withholding == SHOWN;
    bool rebuild = shown < folder->children && shown < view->binds_left;
    if (rebuild) {
        view->binds_left -= shown + 1;
        BWRAP(view->plan, "--tmpfs", folder->path);
    }
    for (size_t i = 0; i < folder->children; i++) {
        if (rebuild && children[i]->withholding == SHOWN)
            show(view, children[i]);
        else if (!rebuild && children[i]->withholding != SHOWN && S_ISDIR(children[i]->mode))
            ARENA_PUSH(&view->plan->arena, view->uncovered.entries, view->uncovered.count,
                       children[i]);
    }
}

/* Build output and the like come in thousands, so they are covered last. */
static void cover_folders(struct view *view)
{
    for (int last = 0; last <= 1; last++) {
        for (size_t i = 0; i < view->uncovered.count && view->covers_left > 0; i++) {
            const struct entry *folder = view->uncovered.entries[i];
            if ((folder->withholding == WITHHELD_DOT ||
                 folder->withholding == WITHHELD_BY_GITIGNORE) != last)
                continue;
            BWRAP(view->plan, "--tmpfs", folder->path);
            view->covers_left--;
        }
    }
    view->uncovered = (struct survey){ 0 };
}

static void mount_root(struct view *view, const struct entry *root)
{
    struct plan *plan = view->plan;
    cover_folders(view); /* this one may lie within one of those */
    if (root->withholding == SHOWN)
        show(view, root);
    else if (root->withholding != WITHHELD_MISSING && S_ISDIR(root->mode))
        BWRAP(plan, "--tmpfs", root->path);
    ARENA_PUSH(&plan->arena, plan->shown.items, plan->shown.count, root->path);
}

static bool grant_files(struct plan *plan, struct slice paths, struct error *err)
{
    int fd;
    if (!fd_from_bytes(&fd, paths, err))
        return false;
    fcntl(fd, F_SETFD, 0); /* `enter` reads it and closes it */
    ENTER(plan, "--files", arena_printf(&plan->arena, "%d", fd));
    return true;
}

bool plan_folders(struct plan *plan, struct error *err)
{
    struct view view = { plan, .binds_left = BINDS_MAX, .covers_left = COVERS_MAX };
    if (!survey_take(&view.survey, &plan->settings, &plan->arena, err))
        return false;
    struct buf paths = { 0 };
    for (size_t i = 0; i < view.survey.count; i++) {
        const struct entry *entry = view.survey.entries[i];
        if (entry->root_len == 0)
            mount_root(&view, entry);
        withhold_names_in(&view, entry);
        if (entry_is_shared_file(entry)) {
            buf_puts(&paths, entry->path);
            buf_putc(&paths, '\0');
        }
    }
    cover_folders(&view);
    bool ok = grant_files(plan, buf_slice(&paths), err);
    buf_free(&paths);
    return ok;
}
