/* Folders that the settings may not name, since showing them would open a wall. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/cell/plan.h"
#include "base/files.h"
#include "base/paths.h"

/* The kernel's folders, and those that a cell makes for itself. An agent's folder may meet none of
 * them. A shared folder may lie in those of the second line, as a drive does in /run/media. */
// clang-format off
static const char *const reserved[] = {
    "/proc", "/sys", "/airlock", "/scratch", "/index", "/attached",
    "/dev", "/run", "/host", "/airlock-home", "/airlock-tables", "/airlock-copies", "/airlock-compiled",
};
// clang-format on
enum { NEVER_SHARED = 6 };

/* Where agents keep memories and keys: below the person's home, or beside one of the marks. */
static const char *const agent_homes[] = {
    ".hermes", ".claude",   ".codex",           ".gemini",
    ".qwen",   ".openclaw", ".config/opencode", ".local/share/opencode",
};
static const char *const agent_home_marks[] = { "memories", "state.db", "auth.json", ".env" };
/* Hermes installs itself into its home: its source, its interpreters and its libraries. */
static const char *const installs[] = { "/hermes-agent", "/node", "/tools/python-*",
                                        "/installs/*/environments/*/venv" };

bool plan_is_reserved(const char *path)
{
    for (size_t i = 0; i < COUNT(reserved); i++)
        if (strcmp(path, reserved[i]) == 0)
            return true;
    return false;
}

/* Whether either lies within the other. An empty path stands for a folder that is not set. */
static bool overlap(const char *a, const char *b)
{
    if (a[0] == '\0' || b[0] == '\0')
        return false;
    return path_within(a, b) || path_within(b, a);
}

static bool meets(struct plan *plan, const char *path, const char *other)
{
    return overlap(path, plan_real(plan, other));
}

static bool meets_any(struct plan *plan, const char *path, const char *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (meets(plan, path, others[i]))
            return true;
    return false;
}

bool plan_meets_shared(struct plan *plan, const char *path)
{
    struct string_list folders = settings_list(&plan->settings, "local.folders");
    return meets_any(plan, path, folders.items, folders.count);
}

static bool can_be_shared(struct plan *plan, const char *folder)
{
    if (strcmp(folder, "/dev") == 0)
        return false;
    /* A folder among the programs would be shown to the web side too. */
    const struct string_list *system = &plan->profile.system;
    for (size_t i = 0; i < system->count; i++)
        if (access(system->items[i], F_OK) == 0 && meets(plan, folder, system->items[i]))
            return false;
    for (size_t i = 0; i < NEVER_SHARED; i++)
        if (overlap(folder, reserved[i]))
            return false;
    for (enum place place = PLACE_CONFIG; place <= PLACE_DATA; place++) {
        const char *own = plan_real(plan, path_in(place, ""));
        if (path_within(folder, own))
            return false;
    }
    return true;
}

static bool check_shared(struct plan *plan, const char *named, struct error *err)
{
    if (access(named, F_OK) != 0) /* a drive may be unplugged */
        return true;
    const char *folder = plan_real(plan, named);
    if (!can_be_shared(plan, folder))
        return fail_with(err, ERR_POLICY,
                         "A folder of the system's, or of Airlock's own, cannot be shared. "
                         "Choose another with: airlock config set local.folders",
                         "%s", folder);
    return true;
}

static const char *below_variable(struct plan *plan, const char *variable, const char *name)
{
    const char *folder = getenv(variable);
    if (folder == NULL || folder[0] == '\0')
        return "";
    return plan_join(plan, folder, name);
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
    return access(plan_join(plan, folder, name), F_OK) == 0;
}

/* Whether showing `path` would show more of an agent's home than the program installed there. */
static bool opens_home(struct plan *plan, const char *path, const char *home)
{
    if (home[0] == '\0')
        return false;
    const char *real_home = plan_real(plan, home);
    if (!path_within(path, real_home))
        return overlap(path, real_home);
    for (size_t i = 0; i < COUNT(installs); i++)
        if (fnmatch(installs[i], path + strlen(real_home), FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return false;
    return true;
}

static bool opens_agent_home(struct plan *plan, const char *path)
{
    for (size_t i = 0; i < COUNT(agent_home_marks); i++)
        if (holds(plan, path, agent_home_marks[i]))
            return true;
    for (size_t i = 0; i < COUNT(agent_homes); i++) {
        const char *home = below_variable(plan, "HOME", agent_homes[i]);
        if (opens_home(plan, path, home))
            return true;
    }
    /* Hermes's home may have been put anywhere. */
    for (const char *above = path; above[1] != '\0'; above = plan_parent(plan, above)) {
        bool is_home = holds(plan, above, "memories") && holds(plan, above, "config.yaml");
        if (is_home && opens_home(plan, path, above))
            return true;
    }
    return false;
}

static bool may_show(struct plan *plan, const char *side, const char *path, struct error *err)
{
    if (plan_meets_shared(plan, path))
        return fail_with(err, ERR_POLICY,
                         "An agent's folder may not overlap a shared folder. Keep the two apart.",
                         "%s", path);
    if (strcmp(side, "web") == 0 && opens_agent_home(plan, path))
        return fail_with(
            err, ERR_POLICY,
            "The web side may not see an agent's home, with its memories and keys. Name "
            "only the folder that holds the program.",
            "%s", path);
    return true;
}

static bool meets_system(struct plan *plan, const char *path)
{
    if (meets(plan, path, "/etc"))
        return true;
    return meets_any(plan, path, reserved, COUNT(reserved));
}

/* `path` is what the cell would be shown, and `named` is where in the cell it would be mounted. */
static bool is_off_limits(struct plan *plan, const char *path, const char *named)
{
    if (meets_own(plan, path) || meets_system(plan, path))
        return true;
    return meets_system(plan, named) || strstr(named, "/..") != NULL;
}

static bool check_program(struct plan *plan, const char *side, const char *named, struct error *err)
{
    const char *path = plan_real(plan, named);
    if (is_off_limits(plan, path, named))
        return fail_with(err, ERR_POLICY,
                         "An agent's folder may not overlap Airlock's own folders, or the "
                         "system's state. Name only the folder that holds the program.",
                         "%s", named);
    return may_show(plan, side, path, err);
}

/* As a link, the template could be any folder. */
static bool check_template(struct plan *plan, const char *side, struct error *err)
{
    const char *path = plan_real(plan, plan_template(plan, side));
    const char *config = plan_real(plan, path_in(PLACE_CONFIG, ""));
    const char *usual = arena_printf(&plan->arena, "%s/agent-homes/%s", config, side);
    if (strcmp(path, usual) == 0)
        return true;
    return check_program(plan, side, path, err);
}

bool plan_check_settings(struct plan *plan, struct error *err)
{
    static const char *const sides[] = { "local", "web" };
    static const char *const names[] = { "agent_programs", "agent_root" };
    for (size_t side = 0; side < COUNT(sides); side++) {
        for (size_t name = 0; name < COUNT(names); name++) {
            struct string_list paths = plan_setting(plan, sides[side], names[name]);
            for (size_t i = 0; i < paths.count; i++)
                if (!check_program(plan, sides[side], paths.items[i], err))
                    return false;
        }
        if (!check_template(plan, sides[side], err))
            return false;
    }
    struct string_list folders = settings_list(&plan->settings, "local.folders");
    for (size_t i = 0; i < folders.count; i++)
        if (!check_shared(plan, folders.items[i], err))
            return false;
    return true;
}
