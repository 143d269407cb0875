#include "base/bound.h"

#include <string.h>

enum { SHARED_FILES, SHARED_IMAGE, SHARED_MODEL, NO_INTERLOCK, GAPS, UNKNOWN = GAPS };

static const struct bound_gap gaps[] = {
    [SHARED_FILES] = { "shared_files", "the two sides read the same program files",
                       "Run: airlock config set web.own_files on" },
    [SHARED_IMAGE] = { "shared_image", "the web side's image uses this system's program files",
                       "Name the agent's folders in web.agent_programs, and clear "
                       "web.agent_root." },
    [SHARED_MODEL] = { "shared_model", "the two sides may use one model server",
                       "Give Web its own model under /settings. Or name another server for it, "
                       "and run: airlock config set model.shared off" },
    [NO_INTERLOCK] = { "no_interlock", "the two sides may run at the same time",
                       "Run: airlock config set interlock.enabled on" },
    [UNKNOWN] = { "unknown", "a setting joins the two sides", "Run: airlock doctor" },
};

static bool is_set(const struct settings *settings, const char *key)
{
    return settings_text(settings, key)[0] != '\0';
}

bool web_is_far(const struct settings *settings)
{
    return is_set(settings, "web.remote_command");
}

const char *web_machine_name(const struct settings *settings)
{
    if (!web_is_far(settings))
        return "this machine";
    if (!is_set(settings, "web.remote"))
        return "another machine";
    return settings_text(settings, "web.remote");
}

static bool own_files_is(const struct settings *settings, const char *choice)
{
    return strcmp(settings_text(settings, "web.own_files"), choice) == 0;
}

/* Another agent may need any file of the system, so it gets copies only once that has been tried.
 */
static bool agent_wants_copies(const struct settings *settings)
{
    if (own_files_is(settings, "auto"))
        return !is_set(settings, "web.agent");
    return own_files_is(settings, "on");
}

bool web_agent_has_copies(const struct settings *settings)
{
    return agent_wants_copies(settings) && !is_set(settings, "web.agent_root");
}

bool web_model_has_copies(const struct settings *settings)
{
    return !own_files_is(settings, "off");
}

static bool may_share_a_model(const struct settings *settings)
{
    if (settings_model_url(settings, "web")[0] == '\0')
        return false;
    if (settings_model_url(settings, "local")[0] == '\0')
        return false;
    return settings_on(settings, "model.shared");
}

struct string_list bound_gaps(const struct settings *settings, struct arena *arena)
{
    const bool is_open[GAPS] = {
        [SHARED_FILES] = !agent_wants_copies(settings),
        [SHARED_IMAGE] = is_set(settings, "web.agent_root"),
        [SHARED_MODEL] = may_share_a_model(settings),
        [NO_INTERLOCK] = !settings_on(settings, "interlock.enabled"),
    };
    struct string_list ids = { 0 };
    if (web_is_far(settings)) /* those settings are about a web side that does not run */
        return ids;
    for (size_t i = 0; i < GAPS; i++)
        if (is_open[i])
            ARENA_PUSH(arena, ids.items, ids.count, gaps[i].id);
    return ids;
}

const struct bound_gap *bound_gap_find(const char *id)
{
    for (size_t i = 0; i < GAPS; i++)
        if (strcmp(gaps[i].id, id) == 0)
            return &gaps[i];
    return &gaps[UNKNOWN];
}
