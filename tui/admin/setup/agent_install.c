#include "tui/admin/setup/agent_install.h"

#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"

enum { LINKS_MAX = 16 };

static const char *above(struct install *install, const char *path, int levels)
{
    char *copy = arena_strdup(install->arena, path);
    while (levels-- > 0)
        copy = dirname(copy);
    return copy;
}

static bool has(struct install *install, const char *folder, const char *name)
{
    return access(arena_printf(install->arena, "%s/%s", folder, name), F_OK) == 0;
}

/* The real path of a program, or NULL. */
static const char *runnable(struct install *install, const char *path)
{
    char real[PATH_MAX];
    bool found = path != NULL && realpath(path, real) && program_can_run(real);
    return found ? arena_strdup(install->arena, real) : NULL;
}

static const char *search(struct install *install, const struct known_agent *agent)
{
    struct arena *arena = install->arena;
    const char *home = getenv("HOME"), *found = runnable(install, program_find(agent->name, arena));
    if (found == NULL && home != NULL)
        found = runnable(install, arena_printf(arena, "%s/.local/bin/%s", home, agent->name));
    if (found == NULL && home != NULL)
        found = runnable(install, arena_printf(arena, "%s/%s", home, agent->usual_place));
    return found;
}

/* Every cell has /usr. */
static void need(struct install *install, const char *path)
{
    bool seen = path_within(path, "/usr") || path_within(path, "/bin");
    for (size_t i = 0; i < install->programs.count; i++)
        seen |= path_within(path, install->programs.items[i]);
    if (!seen)
        ARENA_PUSH(install->arena, install->programs.items, install->programs.count, path);
}

static bool has_python_library(struct install *install, const char *prefix)
{
    glob_t found;
    int problem =
        glob(arena_printf(install->arena, "%s/lib/python3*/os.py", prefix), 0, NULL, &found);
    globfree(&found);
    return problem == 0;
}

/* Each link on the way to the interpreter must work in the cell too. */
static void need_python(struct install *install, const char *python)
{
    install->python = python;
    for (int i = 0; i < LINKS_MAX && python != NULL; i++) {
        char target[PATH_MAX] = { 0 };
        const char *prefix = above(install, python, 2);
        need(install, has_python_library(install, prefix) ? prefix : python);
        if (readlink(python, target, sizeof target - 1) <= 0)
            return;
        python = target[0] == '/' ? arena_strdup(install->arena, target)
                 : strchr(target, '/')
                     ? runnable(install, python)
                     : arena_printf(install->arena, "%s/%s", above(install, python, 1), target);
    }
}

/* Hermes's own installer keeps the environment inside its source folder, and runs from there. */
static bool take_environment(struct install *install, const char *inside, const char *name)
{
    const char *folder = above(install, inside, 2), *source = above(install, inside, 3);
    const char *program = arena_printf(install->arena, "%s/bin/%s", folder, name);
    if (inside[0] != '/' || !has(install, folder, "pyvenv.cfg") || !runnable(install, program))
        return false;
    install->program = program;
    need(install, has(install, source, "acp_adapter") ? source : folder);
    need_python(install, arena_printf(install->arena, "%s/bin/python", folder));
    return true;
}

/* As `pip install --user` leaves it. */
static void take_user_packages(struct install *install)
{
    const char *base = above(install, install->program, 2);
    if (!slice_ends(slice_of(base), "/.local") || !has(install, base, "lib"))
        return;
    need(install, arena_printf(install->arena, "%s/lib", base));
    ARENA_PUSH(install->arena, install->variables.items, install->variables.count,
               arena_printf(install->arena, "PYTHONUSERBASE=%s", base));
}

/* A script names its interpreter, or the program that it wraps, by a whole path. */
static void take_script(struct install *install, const char *name)
{
    char text[4 * KIB] = { 0 }, *rest = text;
    const char *python = NULL;
    int fd = open(install->program, O_RDONLY | O_CLOEXEC);
    bool script =
        fd >= 0 && read(fd, text, sizeof text - 1) > 0 && slice_starts(slice_of(text), "#!");
    fd_close(&fd);
    for (char *word; script && (word = strsep(&rest, "! \t\n\"'=;")) != NULL;) {
        if (take_environment(install, word, name))
            return;
        if (python == NULL && word[0] == '/' && strstr(word, "/bin/python") != NULL)
            python = arena_strdup(install->arena, word);
    }
    if (python != NULL) {
        need_python(install, python);
        take_user_packages(install);
    }
    need(install, install->program);
}

bool install_find(struct install *out, const struct known_agent *agent, const char *path,
                  struct arena *arena, struct error *err)
{
    *out = (struct install){ arena, .python = "" };
    if ((out->program = path ? runnable(out, path) : search(out, agent)) == NULL)
        return fail_with(err, ERR_NOT_FOUND,
                         "That agent was not found. Install it, or name its program with --path.",
                         "%s", path ? path : agent->name);
    for (const char *const *variable = agent->variables; *variable != NULL; variable++)
        ARENA_PUSH(arena, out->variables.items, out->variables.count, *variable);
    if (!take_environment(out, out->program, agent->name))
        take_script(out, agent->name);
    return true;
}
