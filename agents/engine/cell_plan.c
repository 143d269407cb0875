/* What the built-in model's server needs of the host: its program, and llama.cpp's libraries. Its
 * folder is never shown whole, since that may be a person's home or their downloads. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/cell/plan.h"
#include "base/files.h"
#include "base/process.h"

static const char *const library_folders[] = { "lib", "lib64" };

static void show_once(struct plan *plan, const char *path)
{
    if (!plan_is_shown(plan, path))
        plan_show(plan, arena_strdup(&plan->arena, path));
}

/* For each name in `folder` that matches, shows that file, or else the whole folder. */
static void show_matches(struct plan *plan, const char *folder, const char *pattern, bool whole)
{
    DIR *listing = opendir(folder);
    if (listing == NULL)
        return;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        const char *path = plan_join(plan, folder, entry->d_name);
        if (fnmatch(pattern, entry->d_name, 0) == 0 && access(path, R_OK) == 0)
            show_once(plan, whole ? folder : path);
    }
    closedir(listing);
}

/* Gives its real path, or NULL. A link stays a link, so that $ORIGIN finds the libraries. */
static const char *show_program(struct plan *plan, const char *named)
{
    char real[PATH_MAX], folder[PATH_MAX];
    if (!realpath(named, real) || !realpath(plan_parent(plan, named), folder) ||
        !program_can_run(real))
        return NULL;
    if (strcmp(named, real) != 0 && !plan_is_shown(plan, folder) && !plan_is_shown(plan, named)) {
        BWRAP(plan, "--symlink", arena_strdup(&plan->arena, real), named);
        ARENA_PUSH(&plan->arena, plan->shown.items, plan->shown.count, named);
    }
    if (!plan_is_shown(plan, real)) {
        const char *bin = plan_parent(plan, real);
        show_once(plan, real);
        show_matches(plan, bin, "lib*.so*", false);
        for (size_t i = 0; i < COUNT(library_folders); i++)
            show_matches(plan, plan_join(plan, plan_parent(plan, bin), library_folders[i]),
                         "libllama.so*", true);
    }
    return arena_strdup(&plan->arena, real);
}

/* A script that starts the server names it by its whole path. */
static void show_wrapped(struct plan *plan, const char *script)
{
    char text[4 * KIB] = { 0 }, *rest = text;
    int fd = open(script, O_RDONLY | O_CLOEXEC);
    if (fd >= 0 && read(fd, text, sizeof text - 1) > 0 && slice_starts(slice_of(text), "#!"))
        for (char *word; (word = strsep(&rest, " \t\n\"'=;")) != NULL;)
            if (word[0] == '/' && strstr(basename(arena_strdup(&plan->arena, word)), "llama"))
                show_program(plan, arena_strdup(&plan->arena, word));
    fd_close(&fd);
}

void plan_server(struct plan *plan)
{
    const char *program = show_program(plan, settings_text(&plan->settings, "model.server"));
    if (program != NULL)
        show_wrapped(plan, program);
}
