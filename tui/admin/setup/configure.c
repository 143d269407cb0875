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
    Pb__ModelEvent *event;
    while ((event = channel_receive(channel, &pb__model_event__descriptor, MIB, arena, err))) {
        if (event->body_case == PB__MODEL_EVENT__BODY_INFO)
            return event->info;
        if (event->body_case == PB__MODEL_EVENT__BODY_FAILURE) {
            failure_to_error(event->failure, err);
            break;
        }
    }
    return NULL;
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
    return url[0] == '\0' ||
           configure_ask_broker((const char *[]){ side, "--check", url, name, NULL }, arena, err);
}

bool configure_models(struct model_choice choice, struct arena *arena, struct error *err)
{
    const char *web_name = choice.web_name[0] != '\0' ? choice.web_name : choice.name;
    const char *same[] = { "local", "--same", choice.local_url, choice.web_url, NULL };
    bool two_servers = !choice.shared && choice.local_url[0] != '\0' && choice.web_url[0] != '\0';
    return may_use("local", choice.local_url, choice.name, arena, err) &&
           may_use("web", choice.web_url, web_name, arena, err) &&
           (!two_servers || configure_ask_broker(same, arena, err)) &&
           settings_store_one("local.model", choice.name, err) &&
           settings_store_one("local.model_url", choice.local_url, err) &&
           settings_store_one("web.model", choice.web_name, err) &&
           settings_store_one("web.model_url", choice.web_url, err) &&
           settings_store_one("model.shared", choice.shared ? "on" : "off", err);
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
        if (setting->type == SETTING_PATHS && !S_ISDIR(info.st_mode))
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
    struct cell cell = { "bare", NULL, (const char *[]){ "true", NULL }, -1, -1, -1, -1 };
    struct error refusal;
    pid_t pid = 0;
    if (!settings_store(key, folders, err))
        return false;
    bool allowed = cell_start(&cell, &pid, &refusal) || refusal.code != ERR_POLICY;
    process_end(&pid);
    if (!allowed && settings_store(key, before, err))
        *err = refusal;
    return allowed;
}

static bool model_allowed(const struct settings *now, const char *key, const char *value,
                          struct arena *arena, struct error *err)
{
    if (strcmp(key, "local.model_url") == 0)
        return may_use("local", value, settings_text(now, "local.model"), arena, err);
    if (strcmp(key, "local.model") == 0)
        return may_use("local", settings_text(now, "local.model_url"), value, arena, err);
    return strcmp(key, "web.model_url") != 0 ||
           may_use("web", value, settings_text(now, "web.model"), arena, err);
}

bool configure_set(const char *key, struct string_list values, struct arena *arena,
                   struct error *err)
{
    const struct setting *setting = setting_find(key);
    struct settings now;
    /* With a broken file only the spelling is checked, so that this command can mend it. */
    if (setting == NULL || !settings_load(&now, arena, err))
        return settings_store(key, values, err) && settings_load(&now, arena, err);
    if ((setting->type == SETTING_PATH || setting->type == SETTING_PATHS) &&
        !resolve_paths(setting, &values, arena, err))
        return false;
    if (setting->type == SETTING_PATHS || strstr(key, ".agent_root") != NULL)
        return store_folders(key, values, settings_list(&now, key), err);
    return (values.count != 1 || model_allowed(&now, key, values.items[0], arena, err)) &&
           settings_store(key, values, err);
}
