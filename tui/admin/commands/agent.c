#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/files.h"
#include "base/paths.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/setup/agent_install.h"
#include "tui/admin/setup/configure.h"
#include "tui/admin/setup/context_advice.h"
#include "tui/kit/command.h"

/* Given to the agent's Python alone. As a variable it would slow every other Python in the cell. */
#define USE_COMPILED "-Xpycache_prefix=/airlock-compiled"

enum { CHECK_SECONDS = 300 };
enum { PROGRAMS, ROOT, VARIABLES, COMMAND, PARTS };
static const char *const parts[PARTS] = { "agent_programs", "agent_root", "agent_variables",
                                          "agent" };
static const char *const sides[] = { "web", "local" };

/* All of one side's settings for its agent. */
struct choice {
    struct string_list values[PARTS];
};

/* With neither --web nor --local, both sides are meant. */
static bool is_meant(const struct invocation *call, const char *side)
{
    if (option(call, "web") == NULL && option(call, "local") == NULL)
        return true;
    return option(call, side) != NULL;
}

static struct choice choice_of(const struct settings *settings, const char *side,
                               struct arena *arena)
{
    struct choice choice;
    for (size_t i = 0; i < PARTS; i++)
        choice.values[i] = settings_list(settings, arena_printf(arena, "%s.%s", side, parts[i]));
    return choice;
}

static const char *command_of(struct choice choice)
{
    return choice.values[COMMAND].count > 0 ? choice.values[COMMAND].items[0] : "";
}

static bool store(const char *side, struct choice choice, struct arena *arena, struct error *err)
{
    for (size_t i = 0; i < PARTS; i++)
        if (!settings_store(arena_printf(arena, "%s.%s", side, parts[i]), choice.values[i], err))
            return false;
    return true;
}

/* `agent add` tries the agent with copies of its own. Nothing is known of one that is set by hand.
 */
static bool store_own_files(const struct invocation *call, const char *choice, struct error *err)
{
    return !is_meant(call, "web") || settings_store_one("web.own_files", choice, err);
}

static const char *template_of(const char *side, struct arena *arena)
{
    return path_in(PLACE_CONFIG, arena_printf(arena, "agent-homes/%s", side));
}

static json_t *list_side(const struct invocation *call, const char *side, struct choice choice)
{
    static const char *const labels[] = { "programs", "root", "variables" };
    const char *command = command_of(choice);
    const char *home = template_of(side, call->arena);
    json_t *row = json_pack("{ss ss}", "side", side, "command", command);
    say(call, "The %s side runs %s\n", side, command[0] ? command : "the built-in assistant.");
    for (size_t part = 0; part < COUNT(labels); part++) {
        json_t *values = json_array();
        for (size_t i = 0; i < choice.values[part].count; i++) {
            json_array_append_new(values, json_string(choice.values[part].items[i]));
            say(call, "  %-11s%s\n", i == 0 ? labels[part] : "", choice.values[part].items[i]);
        }
        json_object_set_new(row, labels[part], values);
    }
    if (command[0] != '\0')
        say(call, "  %-11s%s\n", "home from", home);
    json_object_set_new(row, "template", json_string(home));
    return row;
}

static bool list(struct invocation *call, json_t *warnings, struct error *err)
{
    struct settings settings;
    json_t *rows = json_array();
    call->result = json_pack("{so so}", "agents", rows, "warnings", warnings);
    if (!settings_load(&settings, call->arena, err))
        return false;
    for (size_t i = 0; i < COUNT(sides); i++)
        json_array_append_new(
            rows, list_side(call, sides[i], choice_of(&settings, sides[i], call->arena)));
    for (size_t i = 0; i < json_array_size(warnings); i++)
        say(call, "\n%s\n", json_string_value(json_array_get(warnings, i)));
    return true;
}

/* In a real cell, which also shows that the launcher allows its folders. */
static bool try_out(const char *profile, const struct known_agent *agent,
                    const struct install *install, struct error *err)
{
    const char *script = arena_printf(install->arena, "exec 2>&1; %s", agent->check);
    const char *argv[] = { "sh", "-c", script, install->program, install->python, NULL };
    struct cell_filter filter = { profile, argv, slice_of(""), MIB, CHECK_SECONDS };
    struct buf said = { 0 };
    int status = 0;
    bool ok = cell_filter(&filter, &said, &status, err);
    /* The last line that it wrote is the likeliest to name the trouble. */
    struct slice rest = slice_trim(buf_slice(&said));
    struct slice last = rest;
    while (slice_split(&rest, '\n', &last))
        continue;
    if (ok && status != 0)
        ok = fail_with(err, ERR_AGENT,
                       "That agent does not start in a cell, so nothing was changed.",
                       "perhaps %s; it said: %.*s", agent->cure, (int)last.len, last.ptr);
    buf_free(&said);
    return ok;
}

static void remove_compiled(const char *side, struct arena *arena)
{
    struct error why;
    const char *folder = path_in(PLACE_DATA, arena_printf(arena, "compiled-%s", side));
    if (!folder_remove(folder, &why))
        error_report(&why); /* what is left only takes room */
}

/* A cell cannot write beside the agent's modules, so Python would compile them anew at each turn.
 */
static void compile(const char *side, const struct known_agent *agent,
                    const struct install *install, json_t *warnings)
{
    remove_compiled(side, install->arena);
    if (!install->needs_compiling)
        return;
    const char *profile = arena_printf(install->arena, "%s-compiler", side);
    const char *argv[] = { install->python, USE_COMPILED, "-c", agent->compile, NULL };
    struct cell_filter filter = { profile, argv, slice_of(""), MIB, CHECK_SECONDS };
    struct buf said = { 0 };
    struct error why;
    int status = 0;
    if (!cell_filter(&filter, &said, &status, &why) || status != 0)
        json_array_append_new(warnings,
                              json_sprintf("Warning: %s could not be compiled for the %s side, so "
                                           "it will start slowly. Add it again.",
                                           agent->name, side));
    buf_free(&said);
}

/* The agent's own settings file, which each of its homes starts with. */
static bool write_template(const char *side, const struct known_agent *agent, struct arena *arena,
                           struct error *err)
{
    const char *path = arena_printf(arena, "%s/%s", template_of(side, arena), agent->settings_file);
    if (access(path, F_OK) == 0)
        return true; /* the person may have edited it */
    if (!folder_make(dirname(arena_strdup(arena, path)), err))
        return false;
    return file_replace(path, slice_of(agent->settings), err);
}

/* The path as one word of a command. */
static const char *quoted(const char *path, struct arena *arena)
{
    struct buf word = { 0 };
    for (; *path != '\0'; path++) {
        if (strchr(" \"#$&'()*;<>?[\\]`{|}", *path) != NULL)
            buf_putc(&word, '\\');
        buf_putc(&word, *path);
    }
    return arena_take(arena, &word);
}

/* 0 if it is not known. */
static long context_of(const struct settings *settings, const char *side, struct arena *arena)
{
    const char *setting = context_setting(settings, side);
    if (setting != NULL)
        return settings_number(settings, setting);
    if (settings_model_url(settings, side)[0] == '\0')
        return 0;
    struct error ignored;
    const Pb__ModelInfo *info =
        configure_ask_broker((const char *[]){ side, NULL }, arena, &ignored);
    if (info == NULL)
        return 0;
    return info->context_tokens;
}

static Pb__ModelInfo__Server server_of(const struct settings *settings, const char *side,
                                       struct arena *arena)
{
    struct error ignored;
    const char *words[] = { side, "--list", settings_model_url(settings, side), NULL };
    const Pb__ModelInfo *info = configure_ask_broker(words, arena, &ignored);
    if (info == NULL)
        return PB__MODEL_INFO__SERVER__OTHER;
    return info->server;
}

static void check_context(const struct settings *settings, const char *side,
                          const struct known_agent *agent, json_t *warnings, struct arena *arena)
{
    long tokens = context_of(settings, side, arena);
    if (tokens >= agent->context_needed)
        return;
    const char *found = "is not known to have it";
    if (tokens > 0)
        found = arena_printf(arena, "has %ld", tokens);
    Pb__ModelInfo__Server server = server_of(settings, side, arena);
    const char *advice = context_advice(settings, side, server, agent->context_needed, arena);
    json_array_append_new(
        warnings, json_sprintf("Warning: %s needs a context of %u tokens, and the %s model %s. %s",
                               agent->name, agent->context_needed, side, found, advice));
}

static bool set_up(struct invocation *call, const struct known_agent *agent,
                   const struct install *install, const char *own_files, struct error *err)
{
    const char *command =
        arena_printf(call->arena, "%s acp", quoted(install->program, call->arena));
    if (install->needs_compiling)
        command = arena_printf(call->arena, "%s " USE_COMPILED " %s",
                               quoted(install->python, call->arena), command);
    struct choice choice = { { [PROGRAMS] = install->programs,
                               [VARIABLES] = install->variables,
                               [COMMAND] = { &command, 1 } } };
    /* Stored first, since the launcher builds the trial's cell from the settings. */
    for (size_t i = 0; i < COUNT(sides); i++)
        if (is_meant(call, sides[i]) && !store(sides[i], choice, call->arena, err))
            return false;
    if (!store_own_files(call, own_files, err))
        return false;
    const char *profile = is_meant(call, "web") ? "web-agent" : "local";
    if (!try_out(profile, agent, install, err))
        return false;
    for (size_t i = 0; i < COUNT(sides); i++)
        if (is_meant(call, sides[i]) && !write_template(sides[i], agent, call->arena, err))
            return false;
    return true;
}

static bool add(struct invocation *call, const struct settings *before, struct error *err)
{
    const struct known_agent *agent = NULL;
    if (call->arg_count == 2)
        agent = known_agent(call->args[1]);
    struct install install;
    struct error ignored;
    if (agent == NULL)
        return wrong_usage(call, err,
                           "Name hermes or opencode. For any other agent, set local.agent and "
                           "web.agent with: airlock config set");
    if (!install_find(&install, agent, option(call, "path"), call->arena, err))
        return false;
    const char *own_files = settings_text(before, "web.own_files");
    bool shares_by_choice = strcmp(own_files, "off") == 0;
    bool has_copies = !shares_by_choice && set_up(call, agent, &install, "on", err);
    if (!has_copies && !set_up(call, agent, &install, shares_by_choice ? "off" : "auto", err)) {
        /* Put the old settings back. */
        for (size_t i = 0; i < COUNT(sides); i++)
            store(sides[i], choice_of(before, sides[i], call->arena), call->arena, &ignored);
        store_own_files(call, own_files, &ignored);
        return false;
    }
    json_t *warnings = json_array();
    if (!has_copies && !shares_by_choice && is_meant(call, "web"))
        json_array_append_new(
            warnings,
            json_sprintf(
                "Warning: %s did not start from copies of its own, so the two sides share its "
                "files and can signal through them. Make room on the disk, and add it again.",
                agent->name));
    for (size_t i = 0; i < COUNT(sides); i++) {
        if (!is_meant(call, sides[i]))
            continue;
        compile(sides[i], agent, &install, warnings);
        check_context(before, sides[i], agent, warnings, call->arena);
    }
    return list(call, warnings, err);
}

/* The templates stay: the person may have put skills there. */
static bool take_away(struct invocation *call, const struct settings *settings, struct error *err)
{
    const char *name = call->arg_count == 2 ? call->args[1] : "";
    bool found = name[0] == '\0';
    for (size_t i = 0; i < COUNT(sides); i++) {
        const char *command = command_of(choice_of(settings, sides[i], call->arena));
        if (!is_meant(call, sides[i]) || strstr(command, name) == NULL)
            continue;
        found = true;
        if (!store(sides[i], (struct choice){ 0 }, call->arena, err))
            return false;
        remove_compiled(sides[i], call->arena);
        bool was_tried = strcmp(settings_text(settings, "web.own_files"), "on") == 0;
        if (was_tried && strcmp(sides[i], "web") == 0 && !store_own_files(call, "auto", err))
            return false;
    }
    if (!found)
        return fail_with(err, ERR_NOT_FOUND, "No side runs that agent. See: airlock agent list",
                         "%s", name);
    return list(call, json_array(), err);
}

bool agent_command(struct invocation *call, struct error *err)
{
    const char *verb = call->arg_count > 0 ? call->args[0] : "list";
    struct settings settings;
    if (!settings_load(&settings, call->arena, err))
        return false;
    if (strcmp(verb, "add") == 0)
        return add(call, &settings, err);
    if (strcmp(verb, "remove") == 0)
        return take_away(call, &settings, err);
    if (strcmp(verb, "list") == 0 && call->arg_count <= 1)
        return list(call, json_array(), err);
    return wrong_usage(call, err, "Use `agent add NAME`, `agent list` or `agent remove`.");
}
