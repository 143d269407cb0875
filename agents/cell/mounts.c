/* What a cell sees of the file system. Each mount is also a Landlock grant: two walls, not one. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/cell/plan.h"
#include "agents/engine/llama.h"
#include "base/files.h"
#include "base/paths.h"

/* The names that a profile may use for Airlock's own folders. */
static const struct {
    const char *name;
    enum place place;
    const char *path;
} own_folders[] = {
    { "compiled-web", PLACE_DATA, "compiled-web" },
    { "compiled-local", PLACE_DATA, "compiled-local" },
    { "programs", PLACE_LIBEXEC, "cell" },
    { "tables", PLACE_SHARE, "tables" },
    { "index", PLACE_STATE, "index" },
    { "never-send", PLACE_STATE, "never-send" },
    { "new-engine", PLACE_DATA, "engine.part" },
    { "all-attached", PLACE_STATE, "attached" },
};

/* And for the folders of the model servers' sockets. */
static const char *const socket_folders[] = {
    [LLAMA_WEB_CHAT] = "socket-web",        [LLAMA_LOCAL_CHAT] = "socket-local",
    [LLAMA_QUESTIONS] = "socket-questions", [LLAMA_INDEX] = "socket-index",
    [LLAMA_TRIAL] = "socket-trial",
};

static const char *const devices[] = { "/dev/null", "/dev/zero", "/dev/random", "/dev/urandom" };

static void add_system(struct plan *plan, const char *path)
{
    if (!plan_copy_link(plan, path, path) && access(path, F_OK) == 0)
        plan_show(plan, path);
}

static void add_temporary(struct plan *plan, const char *path)
{
    size_t bytes = strtoul(plan->profile.temporary_mb, NULL, 10) * MIB;
    BWRAP(plan, "--size", arena_printf(&plan->arena, "%zu", bytes), "--tmpfs", path);
}

/* A grant covers all below it, so one above a shared folder would open all that is withheld. */
static void grant_temporary(struct plan *plan, const char *path)
{
    for (size_t i = 0; i < plan->shown.count; i++)
        if (path_within(plan->shown.items[i], path))
            return;
    ENTER(plan, "--write", path);
}

static const char *find_own(struct plan *plan, const char *name)
{
    if (strcmp(name, "model-file") == 0)
        return settings_text(&plan->settings, "model.file");
    if (strcmp(name, "embedding-file") == 0)
        return settings_text(&plan->settings, "model.embedding_file");
    if (strcmp(name, "scratch") == 0)
        return plan->scratch;
    if (strcmp(name, "account") == 0)
        return plan->account;
    if (strcmp(name, "attached") == 0)
        return plan->attached;
    if (strcmp(name, "copies") == 0)
        return plan_copies_folder(plan, plan->name);
    for (enum llama_job job = LLAMA_NO_JOB + 1; job < COUNT(socket_folders); job++)
        if (strcmp(socket_folders[job], name) == 0)
            return llama_folder(job, getppid());
    for (size_t i = 0; i < COUNT(own_folders); i++)
        if (strcmp(own_folders[i].name, name) == 0)
            return path_in(own_folders[i].place, own_folders[i].path);
    return NULL;
}

/* `line` is a name, a space, and the path inside the cell. */
static bool add_own(struct plan *plan, const char *line, bool writable, struct error *err)
{
    struct slice inside = slice_of(line);
    struct slice name = { 0 };
    slice_split(&inside, ' ', &name);
    const char *source = find_own(plan, arena_text(&plan->arena, name));
    if (source == NULL && slice_equal(name, slice_of("attached")))
        return true; /* the cell has no conversation */
    if (source == NULL && !slice_equal(name, slice_of("scratch")))
        return fail_with(err, ERR_WALL, "A profile has a mistake. Install Airlock again.", "%s",
                         line);
    if (source == NULL) {
        add_temporary(plan, inside.ptr); /* scratch, for a cell that has no conversation */
    } else if (writable) {
        if (!folder_make(source, err))
            return false;
        if (chmod(source, 0700) != 0) /* the last agent may have changed it */
            return fail_errno(err, ERR_STORE, "Airlock's folder must be your own.", source);
        BWRAP(plan, "--bind", source, inside.ptr);
    } else {
        plan_bind(plan, "--ro-bind-try", source, inside.ptr);
    }
    ENTER(plan, writable ? "--write" : "--run", inside.ptr);
    return true;
}

static void cover_private_places(struct plan *plan)
{
    for (enum place place = PLACE_CONFIG; place <= PLACE_DATA; place++) {
        const char *path = plan_real(plan, path_in(place, ""));
        if (plan_is_shown(plan, path) && access(path, F_OK) == 0)
            BWRAP(plan, "--tmpfs", path, "--remount-ro", path);
    }
}

bool plan_mounts(struct plan *plan, struct error *err)
{
    const struct profile *profile = &plan->profile;
    /* Links in /proc work, but its files, with their machine-wide counters, cannot be opened. */
    BWRAP(plan, "--proc", "/proc", "--dev", "/dev");
    ENTER(plan, "--list", "/", profile->proc ? "--read" : "--list", "/proc");
    for (size_t i = 0; i < COUNT(devices); i++)
        ENTER(plan, "--device", devices[i]);
    for (size_t i = 0; i < profile->temporary.count; i++)
        add_temporary(plan, profile->temporary.items[i]);
    for (size_t i = 0; plan->root == NULL && i < profile->system.count; i++)
        add_system(plan, profile->system.items[i]);

    if (profile->server)
        plan_server(plan);
    if (!plan->has_copies) /* the copier saw them covered */
        cover_private_places(plan);
    for (size_t i = 0; i < profile->read.count; i++)
        if (!add_own(plan, profile->read.items[i], false, err))
            return false;
    for (size_t i = 0; i < profile->write.count; i++)
        if (!add_own(plan, profile->write.items[i], true, err))
            return false;
    if (!plan_programs(plan, err))
        return false;
    if (profile->folders && !plan_folders(plan, err))
        return false;
    if (plan->has_copies && !plan_copies(plan, err))
        return false;
    for (size_t i = 0; i < profile->temporary.count; i++)
        grant_temporary(plan, profile->temporary.items[i]);
    /* Root owns the files of /proc, and a mode that it set on one would hold for the whole host. */
    BWRAP(plan, "--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/");
    return true;
}
