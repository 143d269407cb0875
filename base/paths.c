/* Finds Airlock's folders once, from the environment and from where the running program lies. */
#include "base/paths.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"

static struct arena arena;
static const char *places[PLACE_SHARE + 1];
/* Every path that path_in() has given out, so that asking again takes no more memory. */
static char **known;
static size_t known_count;

static const char *xdg_folder(const char *variable, const char *home, const char *fallback)
{
    const char *chosen = getenv(variable);
    if (chosen != NULL && chosen[0] == '/')
        return arena_printf(&arena, "%s/airlock", chosen);
    return arena_printf(&arena, "%s/%s/airlock", home, fallback);
}

/* Puts the settings, the state and the data all under `root`. */
static bool use_airlock_home(const char *root, struct error *err)
{
    if (root[0] != '/') {
        char *here = getcwd(NULL, 0);
        if (here == NULL)
            return fail(err, ERR_SETTINGS, "Set AIRLOCK_HOME to a path that starts with /.");
        root = arena_printf(&arena, "%s/%s", here, root);
        free(here);
        setenv("AIRLOCK_HOME", root, 1); /* helpers run in another folder */
    }
    places[PLACE_CONFIG] = arena_printf(&arena, "%s/config", root);
    places[PLACE_STATE] = arena_printf(&arena, "%s/state", root);
    places[PLACE_DATA] = arena_printf(&arena, "%s/data", root);
    return true;
}

static bool find_home(struct error *err)
{
    const char *root = getenv("AIRLOCK_HOME");
    if (root != NULL && root[0] != '\0')
        return use_airlock_home(root, err);
    const char *home = getenv("HOME");
    if (home == NULL || home[0] != '/')
        return fail(err, ERR_SETTINGS, "Airlock cannot find your home. Set HOME or AIRLOCK_HOME.");
    places[PLACE_CONFIG] = xdg_folder("XDG_CONFIG_HOME", home, ".config");
    places[PLACE_STATE] = xdg_folder("XDG_STATE_HOME", home, ".local/state");
    places[PLACE_DATA] = xdg_folder("XDG_DATA_HOME", home, ".local/share");
    return true;
}

static bool find_prefix(struct error *err)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (self == NULL)
        return fail_errno(err, ERR_FAILED, "Airlock cannot find its own files. Mount /proc.",
                          "/proc/self/exe");
    char *folder = dirname(self);
    if (slice_ends(slice_of(folder), "/libexec/airlock"))
        folder = dirname(folder);
    const char *prefix = dirname(folder);
    places[PLACE_LIBEXEC] = arena_printf(&arena, "%s/libexec/airlock", prefix);
    places[PLACE_SHARE] = arena_printf(&arena, "%s/share/airlock", prefix);
    free(self);
    return true;
}

bool paths_init(struct error *err)
{
    if (!find_home(err))
        return false;
    return find_prefix(err);
}

const char *path_in(enum place place, const char *name)
{
    if (name[0] == '\0')
        return places[place];
    char *path = xasprintf("%s/%s", places[place], name);
    size_t i = 0;
    while (i < known_count && strcmp(known[i], path) != 0)
        i++;
    if (i == known_count)
        ARENA_PUSH(&arena, known, known_count, arena_strdup(&arena, path));
    free(path);
    return known[i];
}

bool socket_path_open(struct socket_path *out, const char *folder, const char *name,
                      struct error *err)
{
    out->folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (out->folder_fd < 0)
        return fail_errno(err, ERR_SERVICE, "Airlock is not running. Start it with: airlock up",
                          folder);
    snprintf(out->text, sizeof out->text, "/proc/self/fd/%d/%s", out->folder_fd, name);
    return true;
}
