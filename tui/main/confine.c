/* airlock-confine [--read PATH | --write PATH | --device PATH | --named PATH]... -- PROGRAM
 * [WORD]...
 *
 * Builds the walls of talk, review and audit, and then becomes the program. So the walls stand
 * before the program's first instruction, and do not depend on anything that it does. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/landlock.h"
#include "tui/kit/monitor.h"
#include "tui/main/confine_calls.h"

enum { GRANTS_MAX = 48 };

struct grants {
    struct grant items[GRANTS_MAX];
    size_t count;
};

/* What any program needs to start, to tell the time and to drive a terminal. */
static const struct grant system_grants[] = {
    { GRANT_RUN, "/lib" },
    { GRANT_RUN, "/lib64" },
    { GRANT_RUN, "/usr/lib" },
    { GRANT_RUN, "/usr/lib64" },
    { GRANT_READ, "/usr/local/lib" },
    { GRANT_READ, "/etc/ld.so.cache" },
    { GRANT_READ, "/etc/localtime" },
    { GRANT_READ, "/etc/terminfo" },
    { GRANT_READ, "/usr/share/locale" },
    { GRANT_READ, "/usr/share/terminfo" },
    { GRANT_READ, "/usr/share/zoneinfo" },
#ifdef AIRLOCK_SANITIZE
    { GRANT_READ, "/proc/self/maps" },
#endif
};

/* The rest of the environment may hold the person's keys and tokens. */
static const char *const kept_variables[] = {
    "AIRLOCK_HOME=",
    "HOME=",
    "XDG_CONFIG_HOME=",
    "XDG_DATA_HOME=",
    "XDG_STATE_HOME=",
    "LANG=",
    "LC_",
    "TZ=",
    "TERM=",
    "TERMINFO=",
    "NO_COLOR=",
    "COLUMNS=",
    "LINES=",
    "NCURSES_",
#ifdef AIRLOCK_SANITIZE
    "ASAN_OPTIONS=",
    "UBSAN_OPTIONS=",
#endif
};

static void add(struct grants *grants, enum grant_kind kind, const char *path)
{
    if (grants->count < GRANTS_MAX)
        grants->items[grants->count++] = (struct grant){ kind, path };
}

/* For a place that the person may or may not have. One that we cannot reach is of no use anyway. */
static void add_if_readable(struct grants *grants, const char *path)
{
    if (path != NULL && access(path, R_OK) == 0)
        add(grants, GRANT_READ, path);
}

/* A file that the person named. A shell's <(command) names a descriptor, which must stay open. */
static void add_named(struct grants *grants, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || S_ISDIR(info.st_mode) || S_ISSOCK(info.st_mode))
        return;
    if (slice_starts(slice_of(path), "/dev/fd/") || slice_starts(slice_of(path), "/proc/self/fd/"))
        fcntl((int)strtol(basename(path), NULL, 10), F_SETFD, 0);
    /* A pipe with no name is in no folder. Landlock has no rule for it, and does not stop it. */
    char *real = realpath(path, NULL);
    if (real != NULL)
        add_if_readable(grants, path);
    free(real);
}

/* Gives the program and its words, or NULL. */
static char **take_options(char **words, struct grants *grants)
{
    for (; words[0] != NULL && words[1] != NULL; words += 2) {
        if (strcmp(words[0], "--") == 0)
            return words + 1;
        if (strcmp(words[0], "--read") == 0)
            add(grants, GRANT_READ, words[1]);
        else if (strcmp(words[0], "--write") == 0)
            add(grants, GRANT_WRITE, words[1]);
        else if (strcmp(words[0], "--device") == 0 && access(words[1], R_OK) == 0)
            add(grants, GRANT_DEVICE, words[1]);
        else if (strcmp(words[0], "--named") == 0)
            add_named(grants, words[1]);
    }
    return NULL;
}

static char **kept_environment(struct arena *arena)
{
    char **kept = NULL;
    size_t count = 0;
    for (char **variable = environ; *variable != NULL; variable++)
        for (size_t i = 0; i < COUNT(kept_variables); i++)
            if (slice_starts(slice_of(*variable), kept_variables[i]))
                ARENA_PUSH(arena, kept, count, *variable);
    ARENA_PUSH(arena, kept, count, NULL);
    return kept;
}

/* What the person's shell left open, a socket perhaps, is closed when the program starts. */
static bool drop_inherited_descriptors(struct error *err)
{
    if (close_range(STDERR_FILENO + 1, MONITOR_FD - 1, CLOSE_RANGE_CLOEXEC) != 0 ||
        close_range(FIRST_BELL_FD + ROUTER_LINES, ~0U, CLOSE_RANGE_CLOEXEC) != 0)
        return fail_errno(err, ERR_WALL, "This kernel is too old. Use Linux 5.13 or later.",
                          "close_range");
    return true;
}

/* Returns only if it failed. */
static void become_confined(char **words, struct arena *arena, struct error *err)
{
    struct grants grants = { 0 };
    if (!drop_inherited_descriptors(err))
        return;
    for (size_t i = 0; i < COUNT(system_grants); i++)
        add(&grants, system_grants[i].kind, system_grants[i].path);
    add_if_readable(&grants, getenv("TERMINFO"));
    if (getenv("HOME") != NULL)
        add_if_readable(&grants, arena_printf(arena, "%s/.terminfo", getenv("HOME")));
    char **program = take_options(words, &grants);
    if (program == NULL) {
        error_set(err, ERR_USAGE, "This is a part of Airlock. Run airlock itself.", "");
        return;
    }
    add(&grants, GRANT_RUN, program[0]);
    if (landlock_enter(grants.items, grants.count, err))
        confine_calls_and_exec(program, kept_environment(arena), err);
}

int main(int argc, char **argv)
{
    struct arena arena = { 0 };
    struct error err;
    become_confined(argc > 0 ? argv + 1 : argv, &arena, &err);
    arena_free(&arena);
    return monitor_report(&err);
}
