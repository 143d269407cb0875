#include <string.h>

#include "tui/admin/commands/commands.h"
#include "tui/admin/setup/configure.h"
#include "tui/kit/command.h"
#include "tui/kit/input.h"
#include "tui/kit/service.h"

static bool values_of(const struct setting *setting, const struct settings *settings,
                      struct string_list *out, struct arena *arena, struct error *err)
{
    *out = settings_list(settings, setting->key);
    if (setting_is_list(setting))
        return true;
    struct buf secret = { 0 };
    bool ok = setting->type != SETTING_SECRET || settings_secret(setting->key, &secret, err);
    const char *value = secret.len > 0 ? "(set)" : settings_text(settings, setting->key);
    *out = (struct string_list){ arena_copy(arena, &value, sizeof value), 1 };
    buf_free(&secret);
    return ok;
}

static json_t *describe_values(const struct setting *setting, struct string_list values)
{
    if (!setting_is_list(setting))
        return json_string(values.items[0]);
    json_t *list = json_array();
    for (size_t i = 0; i < values.count; i++)
        json_array_append_new(list, json_string(values.items[i]));
    return list;
}

/* One setting, or for NULL all of them with their meanings. */
static bool show(struct invocation *call, const char *key, bool print, struct error *err)
{
    struct settings settings;
    if (key != NULL && setting_find(key) == NULL)
        return fail_with(err, ERR_USAGE, "There is no such setting. List them with: airlock config",
                         "%s", key);
    if (!settings_load(&settings, call->arena, err))
        return false;
    call->result = key ? json_pack("{ss}", "key", key) : json_object();
    for (const struct setting *one = setting_table; one < setting_table + setting_count; one++) {
        struct string_list values;
        if (key != NULL && strcmp(key, one->key) != 0)
            continue;
        if (!values_of(one, &settings, &values, call->arena, err))
            return false;
        json_object_set_new(call->result, key ? "value" : one->key, describe_values(one, values));
        if (key == NULL)
            say(call, "\n# %s\n%s =%s", one->help, one->key, values.count > 0 ? " " : "\n");
        for (size_t i = 0; print && i < values.count; i++)
            say(call, "%s%s\n", i > 0 && key == NULL ? "    " : "", values.items[i]);
    }
    return true;
}

static bool set(struct invocation *call, const char *key, struct error *err)
{
    struct string_list values = { (const char **)call->args + 2, (size_t)call->arg_count - 2 };
    const char *typed = NULL;
    if (values.count == 1 && strcmp(values.items[0], "-") == 0) { /* keeps a key out of history */
        if ((typed = input_text("-", call->arena, err)) == NULL)
            return false;
        typed = arena_text(call->arena, slice_trim(slice_of(typed)));
        values.items = &typed;
    }
    /* A running router records the change now, and any other before it first uses it. */
    return configure_set(key, values, call->arena, err) && show(call, key, false, err) &&
           (service_pid() == 0 ||
            client_call(call->client, REQUEST(STATUS, status, EMPTY), call->arena, err));
}

bool config_command(struct invocation *call, struct error *err)
{
    if (call->arg_count == 0 || (strcmp(call->args[0], "get") == 0 && call->arg_count <= 2))
        return show(call, call->arg_count == 2 ? call->args[1] : NULL, true, err);
    if (strcmp(call->args[0], "set") == 0 && call->arg_count >= 3)
        return set(call, call->args[1], err);
    return wrong_usage(call, err, "Use `config get KEY` or `config set KEY VALUE`.");
}
