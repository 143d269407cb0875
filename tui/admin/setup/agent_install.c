/* Works out which folders an installed agent needs, from the Python environment that it
 * lies in and that environment's links to an interpreter. No script is searched for paths. */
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
#include "tui/admin/setup/agent_hermes.h"

enum { LINKS_MAX = 16 };

static const char *above(struct install *install, const char *path, int levels)
{
    char *copy = arena_strdup(install->arena, path);
    for (int i = 0; i < levels; i++)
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
    if (path == NULL || realpath(path, real) == NULL)
        return NULL;
    if (!program_can_run(real))
        return NULL;
    return arena_strdup(install->arena, real);
}

static const char *search(struct install *install, const struct known_agent *agent)
{
    struct arena *arena = install->arena;
    const char *found = runnable(install, program_find(agent->name, arena));
    if (found != NULL)
        return found;
    const char *home = getenv("HOME");
    if (home == NULL)
        return NULL;
    found = runnable(install, arena_printf(arena, "%s/.local/bin/%s", home, agent->name));
    if (found != NULL || agent->usual_place == NULL)
        return found;
    return runnable(install, arena_printf(arena, "%s/%s", home, agent->usual_place));
}

static void set_variable(struct install *install, const char *name, const char *value)
{
    const char *variable = arena_printf(install->arena, "%s=%s", name, value);
    ARENA_PUSH(install->arena, install->variables.items, install->variables.count, variable);
}

/* Adds a path to those that the cell must be shown, unless it would see it anyway. */
static void need(struct install *install, const char *path)
{
    if (path_within(path, "/usr") || path_within(path, "/bin"))
        return; /* every cell has these */
    for (size_t i = 0; i < install->programs.count; i++)
        if (path_within(path, install->programs.items[i]))
            return;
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

/* Where a link leads, or NULL if `path` is no link. */
static const char *follow_link(struct install *install, const char *path)
{
    char target[PATH_MAX] = { 0 };
    if (readlink(path, target, sizeof target - 1) <= 0)
        return NULL;
    if (target[0] == '/')
        return arena_strdup(install->arena, target);
    if (strchr(target, '/') != NULL)
        return runnable(install, path); /* it may hold "..", so it is resolved to its end */
    return arena_printf(install->arena, "%s/%s", above(install, path, 1), target);
}

/* Each link on the way to the interpreter must work in the cell too. */
static void need_python(struct install *install, const char *python)
{
    install->python = python;
    const char *real = runnable(install, python);
    size_t needed_before = install->programs.count;
    for (int i = 0; i < LINKS_MAX && python != NULL; i++) {
        const char *prefix = above(install, python, 2);
        if (has_python_library(install, prefix))
            need(install, prefix);
        else
            need(install, python);
        python = follow_link(install, python);
    }
    /* A link that is shown by itself becomes a plain file in the cell. The web side's copier could
     * then not tell that it is the system's Python, and would leave out its library. */
    if (install->programs.count > needed_before && real != NULL && path_within(real, "/usr"))
        ARENA_PUSH(install->arena, install->programs.items, install->programs.count, real);
}

/* False unless `inside` lies in the bin folder of a Python environment that has the agent. */
static bool take_environment(struct install *install, const char *inside, const char *name)
{
    if (inside[0] != '/')
        return false;
    const char *folder = above(install, inside, 2);
    if (!has(install, folder, "pyvenv.cfg"))
        return false;
    const char *program = arena_printf(install->arena, "%s/bin/%s", folder, name);
    if (runnable(install, program) == NULL)
        return false;
    install->program = program;

    /* Hermes's earlier installers kept the environment inside the source, and ran from there. */
    const char *source = above(install, inside, 3);
    if (has(install, source, "acp_adapter"))
        need(install, source);
    else
        need(install, folder);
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
    set_variable(install, "PYTHONUSERBASE", base);
}

/* The interpreter that the kernel would run the program with, if that is a Python. Else NULL. */
static const char *python_of(struct install *install)
{
    int fd = open(install->program, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    char start[PATH_MAX] = { 0 };
    ssize_t got = read(fd, start, sizeof start - 1);
    close(fd);
    if (got <= 0 || !slice_starts(slice_of(start), "#!/"))
        return NULL;
    start[strcspn(start, " \t\n")] = '\0';
    if (!slice_starts(slice_of(strrchr(start, '/')), "/python"))
        return NULL;
    return arena_strdup(install->arena, start + strlen("#!"));
}

/* False unless it is a Python program, as pip and its like install them. */
static bool take_python_program(struct install *install, const char *name)
{
    if (take_environment(install, install->program, name))
        return true;
    const char *python = python_of(install);
    if (python == NULL)
        return false;
    if (take_environment(install, python, name))
        return true;
    need_python(install, python);
    take_user_packages(install);
    need(install, install->program);
    return true;
}

static bool take_hermes(struct install *install, const char *source, struct error *err)
{
    need(install, source);
    const char *environment = hermes_environment(source, install->arena);
    const char *program = arena_printf(install->arena, "%s/bin/hermes", environment);
    if (!take_environment(install, program, "hermes"))
        return fail_with(err, ERR_NOT_FOUND,
                         "Hermes's libraries were not found. Run its makers' installer again.",
                         "%s", source);
    if (!path_within(environment, source)) {
        set_variable(install, "PYTHONPATH", source);
        install->needs_compiling = true;
    }
    return true;
}

bool install_find(struct install *out, const struct known_agent *agent, const char *path,
                  struct arena *arena, struct error *err)
{
    *out = (struct install){ arena, .python = "" };
    for (const char *const *variable = agent->variables; *variable != NULL; variable++)
        ARENA_PUSH(arena, out->variables.items, out->variables.count, *variable);
    if (path != NULL)
        out->program = runnable(out, path);
    else
        out->program = search(out, agent);
    if (out->program != NULL && take_python_program(out, agent->name))
        return true;
    const char *source = NULL;
    if (strcmp(agent->name, "hermes") == 0)
        source = hermes_source(path, arena);
    if (source != NULL)
        return take_hermes(out, source, err);
    if (out->program == NULL)
        return fail_with(err, ERR_NOT_FOUND,
                         "That agent was not found. Install it with its makers' installer, or "
                         "name its program with --path.",
                         "%s", path != NULL ? path : agent->name);
    need(out, out->program);
    return true;
}
