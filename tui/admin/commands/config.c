#include <string.h>

#include "tui/admin/commands/commands.h"
#include "tui/admin/setup/configure.h"
#include "tui/kit/command.h"
#include "tui/kit/input.h"
#include "tui/kit/service.h"

/* A secret is never shown, only whether there is one. */
static bool values_of(const struct setting *setting, const struct settings *settings,
                      struct string_list *out, struct arena *arena, struct error *err)
{
    *out = settings_list(settings, setting->key);
    if (setting_is_list(setting))
        return true;
    const char *value = settings_text(settings, setting->key);
    bool ok = true;
    if (setting->type == SETTING_SECRET) {
        struct buf secret = { 0 };
        ok = settings_secret(setting->key, &secret, err);
        if (secret.len > 0)
            value = "(set)";
        buf_free(&secret);
    }
    *out = (struct string_list){ arena_copy(arena, &value, sizeof value), 1 };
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

static bool show_all(struct invocation *call, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, call->arena, err))
        return false;
    call->result = json_object();
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        struct string_list values;
        if (!values_of(setting, &settings, &values, call->arena, err))
            return false;
        json_object_set_new(call->result, setting->key, describe_values(setting, values));
        say(call, "\n# %s\n%s =", setting->help, setting->key);
        if (values.count == 0)
            say(call, "\n");
        for (size_t line = 0; line < values.count; line++)
            say(call, "%s%s\n", line == 0 ? " " : "    ", values.items[line]);
    }
    return true;
}

/* Reads one setting, and makes it the command's result. */
static bool look_up(struct invocation *call, const char *key, struct string_list *values,
                    struct error *err)
{
    const struct setting *setting = setting_find(key);
    if (setting == NULL)
        return fail_with(err, ERR_USAGE, "There is no such setting. List them with: airlock config",
                         "%s", key);
    struct settings settings;
    if (!settings_load(&settings, call->arena, err))
        return false;
    call->result = json_pack("{ss}", "key", key);
    if (!values_of(setting, &settings, values, call->arena, err))
        return false;
    json_object_set_new(call->result, "value", describe_values(setting, *values));
    return true;
}

static bool get(struct invocation *call, const char *key, struct error *err)
{
    struct string_list values;
    if (!look_up(call, key, &values, err))
        return false;
    for (size_t i = 0; i < values.count; i++)
        say(call, "%s\n", values.items[i]);
    return true;
}

static bool set(struct invocation *call, const char *key, struct error *err)
{
    struct string_list values = { (const char **)call->args + 2, (size_t)call->arg_count - 2 };
    const char *typed = NULL;
    if (values.count == 1 && strcmp(values.items[0], "-") == 0) { /* keeps a key out of history */
        typed = input_text("-", call->arena, err);
        if (typed == NULL)
            return false;
        typed = arena_text(call->arena, slice_trim(slice_of(typed)));
        values.items = &typed;
    }
    if (!configure_set(key, values, call->arena, err))
        return false;
    struct string_list stored;
    if (!look_up(call, key, &stored, err))
        return false;
    /* A running router records the change now, and any other before it first uses it. */
    if (service_pid() == 0)
        return true;
    return client_call(call->client, REQUEST(STATUS, status, EMPTY), call->arena, err) != NULL;
}

bool config_command(struct invocation *call, struct error *err)
{
    const char *verb = call->arg_count > 0 ? call->args[0] : "get";
    if (strcmp(verb, "get") == 0 && call->arg_count <= 1)
        return show_all(call, err);
    if (strcmp(verb, "get") == 0 && call->arg_count == 2)
        return get(call, call->args[1], err);
    if (strcmp(verb, "set") == 0 && call->arg_count >= 3)
        return set(call, call->args[1], err);
    return wrong_usage(call, err, "Use `config get KEY` or `config set KEY VALUE`.");
}
