/* What the built-in model's server needs of the host: its program, and llama.cpp's libraries. Its
 * folder is never shown whole, since that may be a person's home or their downloads. */
#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/cell/plan.h"
#include "base/files.h"
#include "base/process.h"

enum { START_BYTES = 4096 };

static const char *const library_folders[] = { "lib", "lib64" };

static void show_once(struct plan *plan, const char *path)
{
    if (plan_is_shown(plan, path))
        return;
    plan_show(plan, path);
    plan_want(plan, path);
}

/* The readable files in `folder` whose names match. */
static struct string_list find_matches(struct plan *plan, const char *folder, const char *pattern)
{
    struct string_list found = { 0 };
    DIR *listing = opendir(folder);
    if (listing == NULL)
        return found;
    for (const struct dirent *entry = readdir(listing); entry != NULL; entry = readdir(listing)) {
        const char *path = plan_join(plan, folder, entry->d_name);
        if (fnmatch(pattern, entry->d_name, 0) == 0 && access(path, R_OK) == 0)
            ARENA_PUSH(&plan->arena, found.items, found.count, path);
    }
    closedir(listing);
    return found;
}

/* A release has its libraries beside the program, and an installation has them in ../lib. */
static void show_libraries(struct plan *plan, const char *program)
{
    const char *bin = plan_parent(plan, program);
    struct string_list beside = find_matches(plan, bin, "lib*.so*");
    for (size_t i = 0; i < beside.count; i++)
        show_once(plan, beside.items[i]);
    for (size_t i = 0; i < COUNT(library_folders); i++) {
        const char *folder = plan_join(plan, plan_parent(plan, bin), library_folders[i]);
        if (find_matches(plan, folder, "libllama.so*").count > 0)
            show_once(plan, folder);
    }
}

/* Gives its real path, or NULL. A link stays a link, so that $ORIGIN finds the libraries. */
static const char *show_program(struct plan *plan, const char *named)
{
    char real[PATH_MAX];
    char folder[PATH_MAX];
    if (realpath(named, real) == NULL || !program_can_run(real))
        return NULL;
    if (realpath(plan_parent(plan, named), folder) == NULL)
        return NULL;

    const char *program = arena_strdup(&plan->arena, real);
    plan_want(plan, named);
    bool is_link = strcmp(named, program) != 0;
    if (is_link && !plan_is_shown(plan, folder) && !plan_is_shown(plan, named)) {
        BWRAP(plan, "--symlink", program, named);
        ARENA_PUSH(&plan->arena, plan->shown.items, plan->shown.count, named);
    }
    if (!plan_is_shown(plan, program)) {
        plan_show(plan, program);
        show_libraries(plan, program);
    }
    return program;
}

/* The first few lines of a file that may be run; nothing for any other. */
static struct slice start_of(struct plan *plan, const char *path)
{
    if (!program_can_run(path))
        return slice_of("");
    char *start = arena_alloc(&plan->arena, START_BYTES);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t got = read(fd, start, START_BYTES);
    fd_close(&fd);
    if (got <= 0)
        return slice_of("");
    return (struct slice){ start, (size_t)got };
}

/* Being marked to run is not enough: on some drives every document is. */
static bool is_program(struct plan *plan, const char *path)
{
    struct slice start = start_of(plan, path);
    return slice_starts(start, ELFMAG) || slice_starts(start, "#!");
}

static void show_programs_named(struct plan *plan, struct slice line)
{
    char *rest = arena_text(&plan->arena, line);
    while (rest != NULL) {
        const char *word = strsep(&rest, " \t\"'=;");
        if (word[0] == '#') /* a comment runs nothing */
            return;
        if (word[0] == '/' && is_program(plan, word))
            show_program(plan, word);
    }
}

/* The server may be a script that starts the real one. It gets each program that it names by a
 * whole path, and no other file. */
static void show_wrapped(struct plan *plan, const char *server)
{
    struct slice script = start_of(plan, server);
    if (!slice_starts(script, "#!"))
        return;
    struct slice line;
    while (slice_split(&script, '\n', &line))
        show_programs_named(plan, line);
}

void plan_server(struct plan *plan)
{
    const char *program = show_program(plan, settings_text(&plan->settings, "model.server"));
    if (program != NULL)
        show_wrapped(plan, program);
}
