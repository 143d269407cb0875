/* Small steps from which the other files here build a cell's command lines. */
#include "agents/cell/plan.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"

void plan_add(struct plan *plan, struct string_list *line, const char *const *words)
{
    for (; *words != NULL; words++)
        ARENA_PUSH(&plan->arena, line->items, line->count, *words);
}

const char *plan_join(struct plan *plan, const char *folder, const char *name)
{
    return arena_printf(&plan->arena, "%s/%s", folder, name);
}

const char *plan_parent(struct plan *plan, const char *path)
{
    return dirname(arena_strdup(&plan->arena, path));
}

const char *plan_real(struct plan *plan, const char *path)
{
    char found[PATH_MAX];
    if (realpath(path, found) != NULL)
        return arena_strdup(&plan->arena, found);
    if (path[0] != '/')
        return path;
    const char *above = plan_real(plan, plan_parent(plan, path));
    if (strcmp(above, "/") == 0)
        above = "";
    const char *name = basename(arena_strdup(&plan->arena, path));
    return plan_join(plan, above, name);
}

struct string_list plan_setting(struct plan *plan, const char *side, const char *name)
{
    if (side == NULL)
        return (struct string_list){ 0 };
    const char *key = arena_printf(&plan->arena, "%s.%s", side, name);
    return settings_list(&plan->settings, key);
}

const char *plan_template(struct plan *plan, const char *side)
{
    return path_in(PLACE_CONFIG, plan_join(plan, "agent-homes", side));
}

void plan_bind(struct plan *plan, const char *option, const char *source, const char *inside)
{
    struct bind bind = { .source_at = plan->bwrap.count + 1, .source = source, .inside = inside };
    ARENA_PUSH(&plan->arena, plan->binds, plan->bind_count, bind);
    BWRAP(plan, option, source, inside);
}

void plan_want(struct plan *plan, const char *inside)
{
    ARENA_PUSH(&plan->arena, plan->to_copy.items, plan->to_copy.count, inside);
}

void plan_show_at(struct plan *plan, const char *source, const char *inside)
{
    plan_bind(plan, "--ro-bind", source, inside);
    ENTER(plan, "--run", inside);
}

void plan_show(struct plan *plan, const char *path)
{
    plan_show_at(plan, path, path);
    ARENA_PUSH(&plan->arena, plan->shown.items, plan->shown.count, path);
}

bool plan_is_shown(const struct plan *plan, const char *path)
{
    for (size_t i = 0; i < plan->shown.count; i++)
        if (path_within(path, plan->shown.items[i]))
            return true;
    return false;
}

bool plan_copy_link(struct plan *plan, const char *source, const char *inside)
{
    char target[PATH_MAX] = { 0 };
    if (readlink(source, target, sizeof target - 1) <= 0)
        return false;
    BWRAP(plan, "--symlink", arena_strdup(&plan->arena, target), inside);
    return true;
}
