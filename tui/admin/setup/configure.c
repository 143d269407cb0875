/* A setting is judged by the program that will use it: a model's address by the model broker, and a
 * folder by the cell launcher. So set-up cannot allow what a turn would refuse. */
#include "tui/admin/setup/configure.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/paths.h"
#include "base/process.h"
#include "ipc/channel.h"

static Pb__ModelInfo *await_info(int channel, struct arena *arena, struct error *err)
{
    for (;;) {
        Pb__ModelEvent *event =
            channel_receive(channel, &pb__model_event__descriptor, MIB, arena, err);
        if (event == NULL)
            return NULL;
        if (event->body_case == PB__MODEL_EVENT__BODY_INFO)
            return event->info;
        if (event->body_case == PB__MODEL_EVENT__BODY_FAILURE) {
            failure_to_error(event->failure, err);
            return NULL;
        }
    }
}

Pb__ModelInfo *configure_ask_broker(const char *const *words, struct arena *arena,
                                    struct error *err)
{
    const char *argv[8] = { path_in(PLACE_LIBEXEC, "airlock-model-broker") };
    for (size_t i = 0; i + 2 < COUNT(argv) && words[i] != NULL; i++)
        argv[i + 1] = words[i];
    pid_t pid;
    int broker;
    if (!channel_spawn((struct spawn){ argv, .fds = { -1, -1, -1 } }, &pid, &broker, err))
        return NULL;
    Pb__ModelInfo *info = await_info(broker, arena, err);
    close(broker);
    process_end(&pid);
    return info;
}

static bool may_use(const char *side, const char *url, const char *name, struct arena *arena,
                    struct error *err)
{
    if (url[0] == '\0')
        return true; /* the built-in model */
    const char *words[] = { side, "--check", url, name, NULL };
    return configure_ask_broker(words, arena, err) != NULL;
}

static bool choice_allowed(struct model_choice choice, struct arena *arena, struct error *err)
{
    const char *web_name = choice.web_name;
    if (web_name[0] == '\0')
        web_name = choice.name;
    if (!may_use("local", choice.local_url, choice.name, arena, err))
        return false;
    if (!may_use("web", choice.web_url, web_name, arena, err))
        return false;
    if (choice.shared || choice.local_url[0] == '\0' || choice.web_url[0] == '\0')
        return true;
    /* The two sides may use one server only if the person said so. */
    const char *words[] = { "local", "--same", choice.local_url, choice.web_url, NULL };
    return configure_ask_broker(words, arena, err) != NULL;
}

bool configure_models(struct model_choice choice, struct arena *arena, struct error *err)
{
    if (!choice_allowed(choice, arena, err))
        return false;
    const struct {
        const char *key, *value;
    } changes[] = {
        { "local.model", choice.name },
        { "local.model_url", choice.local_url },
        { "web.model", choice.web_name },
        { "web.model_url", choice.web_url },
        { "model.shared", choice.shared ? "on" : "off" },
    };
    for (size_t i = 0; i < COUNT(changes); i++)
        if (!settings_store_one(changes[i].key, changes[i].value, err))
            return false;
    return true;
}

static bool resolve_paths(const struct setting *setting, struct string_list *values,
                          struct arena *arena, struct error *err)
{
    struct string_list real = { 0 };
    for (size_t i = 0; i < values->count; i++) {
        char path[PATH_MAX];
        struct stat info;
        if (values->items[i][0] == '\0')
            continue;
        if (realpath(values->items[i], path) == NULL || stat(path, &info) != 0)
            return fail_errno(err, ERR_NOT_FOUND, "That path was not found. Check its spelling.",
                              values->items[i]);
        if (setting->type == SETTING_PATHS && !setting->takes_files && !S_ISDIR(info.st_mode))
            return fail_with(err, ERR_FILE, "That is a file. Share the folder that holds it.", "%s",
                             path);
        ARENA_PUSH(arena, real.items, real.count, arena_strdup(arena, path));
    }
    *values = real;
    return true;
}

/* The launcher alone knows what may be shared, so it is asked, and the old list is put back if it
 * refuses. It refuses every cell meanwhile, so nothing is exposed. */
static bool store_folders(const char *key, struct string_list folders, struct string_list before,
                          struct error *err)
{
    const char *argv[] = { "true", NULL };
    struct cell cell = {
        .profile = "bare", .argv = argv, .in = -1, .out = -1, .errors = -1, .door = -1
    };
    struct error refusal;
    pid_t pid = 0;
    if (!settings_store(key, folders, err))
        return false;
    bool started = cell_start(&cell, &pid, &refusal);
    process_end(&pid);
    if (started || refusal.code != ERR_POLICY)
        return true;
    if (settings_store(key, before, err))
        *err = refusal;
    return false;
}

static bool model_allowed(const struct settings *now, const char *key, const char *value,
                          struct arena *arena, struct error *err)
{
    if (strcmp(key, "local.model_url") == 0)
        return may_use("local", value, settings_text(now, "local.model"), arena, err);
    if (strcmp(key, "local.model") == 0)
        return may_use("local", settings_text(now, "local.model_url"), value, arena, err);
    if (strcmp(key, "web.model_url") == 0)
        return may_use("web", value, settings_text(now, "web.model"), arena, err);
    return true;
}

bool configure_set(const char *key, struct string_list values, struct arena *arena,
                   struct error *err)
{
    const struct setting *setting = setting_find(key);
    struct settings now;
    /* With a broken file only the spelling is checked, so that this command can mend it. */
    if (setting == NULL || !settings_load(&now, arena, err)) {
        if (!settings_store(key, values, err))
            return false;
        return settings_load(&now, arena, err);
    }
    if (setting->type == SETTING_PATH || setting->type == SETTING_PATHS) {
        if (!resolve_paths(setting, &values, arena, err))
            return false;
    }
    if (setting->type == SETTING_PATHS || strstr(key, ".agent_root") != NULL)
        return store_folders(key, values, settings_list(&now, key), err);
    if (values.count == 1 && !model_allowed(&now, key, values.items[0], arena, err))
        return false;
    return settings_store(key, values, err);
}
