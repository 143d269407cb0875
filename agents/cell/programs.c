/* What a side's settings add for another agent: program folders, an image as the root, the
 * template of its home, and variables. All of it is read-only, and none of it is private. */
#include <dirent.h>
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/cell/plan.h"
#include "base/files.h"
#include "base/paths.h"

/* The kernel's folders, and those that a cell makes for itself. */
static const char *const taken[] = { "/proc", "/sys",     "/dev",           "/run",
                                     "/host", "/scratch", "/airlock-home",  "/index",
                                     "/etc",  "/airlock", "/airlock-tables" };

/* Where agents keep memories and keys: below the person's home, or beside one of the marks. */
static const char *const agent_homes[] = {
    ".hermes", ".claude",   ".codex",           ".gemini",
    ".qwen",   ".openclaw", ".config/opencode", ".local/share/opencode",
};
static const char *const agent_home_marks[] = { "memories", "state.db", "auth.json", ".env" };
/* Hermes installs itself into its home. */
static const char *const installs[] = { "hermes-agent", "node" };

/* What hosted.sh starts with this system's libraries, when the root is an image. */
static const char *const hosted[] = { "/airlock/adapter",    "/airlock/assistant",
                                      "/airlock/probe",      "/airlock/reader",
                                      "/host/bin/pdfimages", "/host/bin/pdftoppm",
                                      "/host/bin/pdftotext", "/host/bin/tesseract" };

static const char *join(struct plan *plan, const char *folder, const char *name)
{
    return arena_printf(&plan->arena, "%s/%s", folder, name);
}

static const char *parent(struct plan *plan, const char *path)
{
    return dirname(arena_strdup(&plan->arena, path));
}

/* Follows links as far as the path exists, since the rest may be made later. */
static const char *real(struct plan *plan, const char *path)
{
    char found[PATH_MAX];
    if (realpath(path, found) != NULL)
        return arena_strdup(&plan->arena, found);
    if (path[0] != '/')
        return path;
    const char *above = real(plan, parent(plan, path));
    return join(plan, above[1] ? above : "", basename(arena_strdup(&plan->arena, path)));
}

static struct setting_values setting_of(struct plan *plan, const char *side, const char *name)
{
    return side ? settings_list(&plan->settings, arena_printf(&plan->arena, "%s.%s", side, name))
                : (struct setting_values){ 0 };
}

static bool meets(struct plan *plan, const char *path, const char *other)
{
    other = real(plan, other);
    return other[0] != '\0' && (path_within(path, other) || path_within(other, path));
}

static bool meets_any(struct plan *plan, const char *path, const char *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (meets(plan, path, others[i]))
            return true;
    return false;
}

static bool meets_shared(struct plan *plan, const char *path)
{
    struct setting_values folders = settings_list(&plan->settings, "local.folders");
    return meets_any(plan, path, folders.items, folders.count);
}

static const char *below_variable(struct plan *plan, const char *variable, const char *name)
{
    const char *folder = getenv(variable);
    return folder != NULL && folder[0] != '\0' ? join(plan, folder, name) : "";
}

static bool meets_own(struct plan *plan, const char *path)
{
    const char *own[] = { path_in(PLACE_CONFIG, ""),
                          path_in(PLACE_STATE, ""),
                          path_in(PLACE_DATA, ""),
                          settings_text(&plan->settings, "outbox.folder"),
                          below_variable(plan, "AIRLOCK_HOME", "outbox"),
                          below_variable(plan, "HOME", "Airlock-outbox") };
    return meets_any(plan, path, own, COUNT(own));
}

static bool holds(struct plan *plan, const char *folder, const char *name)
{
    return access(join(plan, folder, name), F_OK) == 0;
}

static bool opens_home(struct plan *plan, const char *path, const char *home)
{
    for (size_t i = 0; home[0] != '\0' && i < COUNT(installs); i++)
        if (path_within(path, join(plan, real(plan, home), installs[i])))
            return false;
    return meets(plan, path, home);
}

static bool opens_agent_home(struct plan *plan, const char *path)
{
    bool opens = false;
    for (size_t i = 0; i < COUNT(agent_home_marks); i++)
        opens |= holds(plan, path, agent_home_marks[i]);
    for (size_t i = 0; i < COUNT(agent_homes); i++)
        opens |= opens_home(plan, path, below_variable(plan, "HOME", agent_homes[i]));
    /* Hermes's home may have been put anywhere. */
    for (const char *above = path; above[1] != '\0'; above = parent(plan, above))
        if (holds(plan, above, "memories") && holds(plan, above, "config.yaml"))
            opens |= opens_home(plan, path, above);
    return opens;
}

static bool may_show(struct plan *plan, const char *side, const char *path, struct error *err)
{
    if (meets_shared(plan, path))
        return fail_with(err, ERR_POLICY,
                         "An agent's folder may not overlap a shared folder. Keep the two apart.",
                         "%s", path);
    return strcmp(side, "web") != 0 || !opens_agent_home(plan, path) ||
           fail_with(err, ERR_POLICY,
                     "The web side may not see an agent's home, with its memories and keys. Name "
                     "only the folder that holds the program.",
                     "%s", path);
}

static bool check_program(struct plan *plan, const char *side, const char *named, struct error *err)
{
    const char *path = real(plan, named);
    if (meets_own(plan, path) || meets_any(plan, path, taken, COUNT(taken)) ||
        meets_any(plan, named, taken, COUNT(taken)) || strstr(named, "/..") != NULL)
        return fail_with(err, ERR_POLICY,
                         "An agent's folder may not overlap Airlock's own folders, or the "
                         "system's state. Name only the folder that holds the program.",
                         "%s", named);
    return may_show(plan, side, path, err);
}

static const char *template_of(struct plan *plan, const char *side)
{
    return path_in(PLACE_CONFIG, join(plan, "agent-homes", side));
}

/* As a link, the template could be any folder. */
static bool check_template(struct plan *plan, const char *side, struct error *err)
{
    const char *path = real(plan, template_of(plan, side));
    const char *config = real(plan, path_in(PLACE_CONFIG, ""));
    return strcmp(path, join(plan, join(plan, config, "agent-homes"), side)) == 0 ||
           check_program(plan, side, path, err);
}

/* Every cell checks both sides, so that a change to any one setting is refused at once. */
bool plan_check_programs(struct plan *plan, struct error *err)
{
    static const char *const sides[] = { "local", "web" };
    static const char *const names[] = { "agent_programs", "agent_root" };
    for (size_t side = 0; side < COUNT(sides); side++) {
        for (size_t name = 0; name < COUNT(names); name++) {
            struct setting_values paths = setting_of(plan, sides[side], names[name]);
            for (size_t i = 0; i < paths.count; i++)
                if (!check_program(plan, sides[side], paths.items[i], err))
                    return false;
        }
        if (!check_template(plan, sides[side], err))
            return false;
    }
    struct setting_values root = setting_of(plan, plan->profile.agent, "agent_root");
    plan->root = root.count > 0 ? real(plan, root.items[0]) : NULL;
    return true;
}

static void show_at(struct plan *plan, const char *source, const char *inside)
{
    BWRAP(plan, "--ro-bind", source, inside);
    ENTER(plan, "--run", inside);
}

/* A folder of the image gives way to what the cell must mount in it. */
static bool gives_way(struct plan *plan, const char *inside)
{
    struct setting_values programs = setting_of(plan, plan->profile.agent, "agent_programs");
    bool needed = strcmp(inside, "/tmp") == 0;
    for (size_t i = 0; i < COUNT(taken); i++)
        needed |= strcmp(inside, taken[i]) == 0 && strcmp(inside, "/etc") != 0;
    for (size_t i = 0; i < programs.count; i++)
        needed |= path_within(programs.items[i], inside);
    return needed || (plan->profile.folders && meets_shared(plan, inside));
}

static void show_image_entry(struct plan *plan, const char *name)
{
    char target[PATH_MAX] = { 0 };
    const char *source = join(plan, plan->root, name), *inside = join(plan, "", name);
    if (name[0] == '.' || gives_way(plan, inside))
        return;
    if (readlink(source, target, sizeof target - 1) > 0)
        BWRAP(plan, "--symlink", arena_strdup(&plan->arena, target), inside);
    else
        show_at(plan, source, inside);
}

/* `enter` runs before the last walls stand, so it must load nothing from the image. */
static bool check_image(struct plan *plan, struct error *err)
{
    struct stat info;
    bool linked = lstat(join(plan, plan->root, "etc"), &info) == 0 && S_ISLNK(info.st_mode);
    if (linked || lstat(join(plan, plan->root, "etc/ld.so.preload"), &info) == 0)
        return fail_with(err, ERR_POLICY,
                         "An image may not have /etc/ld.so.preload, or a link as /etc. Remove it.",
                         "%s", plan->root);
    return lstat(join(plan, plan->root, "bin/sh"), &info) == 0 ||
           fail_errno(err, ERR_WALL, "An image needs /bin/sh. Check the setting agent_root.",
                      plan->root);
}

static bool show_image(struct plan *plan, struct error *err)
{
    Dl_info loader;
    if (!check_image(plan, err))
        return false;
    DIR *listing = dladdr((void *)getauxval(AT_BASE), &loader) ? opendir(plan->root) : NULL;
    if (listing == NULL)
        return fail_errno(err, ERR_WALL, "The image cannot be read. Check this.", plan->root);
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
        show_image_entry(plan, entry->d_name);
    closedir(listing);
    const char *loader_path = real(plan, loader.dli_fname);
    show_at(plan, loader_path, "/host/loader");
    show_at(plan, parent(plan, loader_path), "/host/lib");
    show_at(plan, "/usr", "/host/usr");
    show_at(plan, path_in(PLACE_LIBEXEC, "cell"), "/host/airlock");
    for (size_t i = 0; i < COUNT(hosted); i++)
        show_at(plan, path_in(PLACE_LIBEXEC, "cell/hosted.sh"), hosted[i]);
    return true;
}

static bool is_in_cell(const struct plan *plan, const char *path)
{
    bool found = false;
    for (size_t i = 0; plan->root == NULL && i < plan->profile.system.count; i++)
        found |= path_within(path, plan->profile.system.items[i]);
    for (size_t i = 0; i < plan->shown.count; i++)
        found |= path_within(path, plan->shown.items[i]);
    return found;
}

bool plan_programs(struct plan *plan, struct error *err)
{
    const char *side = plan->profile.agent;
    struct setting_values programs = setting_of(plan, side, "agent_programs");
    if (plan->root != NULL && !show_image(plan, err))
        return false;
    for (size_t i = 0; i < programs.count; i++) {
        if (access(programs.items[i], R_OK) != 0)
            return fail_errno(err, ERR_WALL,
                              "A folder in agent_programs is gone. Add the agent again, or "
                              "run: airlock agent remove",
                              programs.items[i]);
        if (!is_in_cell(plan, programs.items[i]))
            plan_show(plan, programs.items[i]);
    }
    if (side != NULL && access(template_of(plan, side), R_OK) == 0)
        show_at(plan, template_of(plan, side), "/airlock-home");
    return true;
}

/* Variables are set after `enter`, which one such as LD_PRELOAD would otherwise take over. */
void plan_start(struct plan *plan)
{
    struct setting_values variables = setting_of(plan, plan->profile.agent, "agent_variables");
    BWRAP(plan, "--");
    if (plan->root != NULL)
        BWRAP(plan, "/host/loader", "--inhibit-cache", "--library-path", "/host/lib");
    BWRAP(plan, "/airlock/enter");
    ENTER(plan, "--");
    if (variables.count > 0)
        ENTER(plan, "/usr/bin/env");
    for (size_t i = 0; i < variables.count; i++)
        ENTER(plan, variables.items[i]);
}
