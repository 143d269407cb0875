/* Whether a value fits its setting. */
#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

enum { VALUE_MAX_BYTES = 4000 };

/* `choices` has a space between each two. */
static bool is_one_of(const char *value, const char *choices)
{
    struct slice rest = slice_of(choices);
    struct slice choice;
    while (slice_split(&rest, ' ', &choice))
        if (slice_equal(choice, slice_of(value)))
            return true;
    return false;
}

static bool is_number(const char *value, long min, long max)
{
    size_t digits = strspn(value, "0123456789");
    if (digits == 0 || value[digits] != '\0')
        return false;
    long number = strtol(value, NULL, 10);
    return number >= min && number <= max;
}

static bool is_url(struct slice value)
{
    if (!slice_starts(value, "http://") && !slice_starts(value, "https://"))
        return false;
    if (slice_ends(value, "://"))
        return false;
    return memchr(value.ptr, ' ', value.len) == NULL;
}

static bool is_host_and_port(const char *value)
{
    const char *colon = strrchr(value, ':');
    if (colon == NULL || colon == value)
        return false;
    if (strpbrk(value, "/ ,") != NULL)
        return false;
    return is_number(colon + 1, 1, 65535);
}

static bool is_pair(const char *value)
{
    size_t len = strspn(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    return len > 0 && value[len] == '=';
}

static bool is_one_line(struct slice value)
{
    for (size_t i = 0; i < value.len; i++)
        if ((uint8_t)value.ptr[i] < ' ')
            return false;
    return utf8_valid(value) && slice_trim(value).len == value.len;
}

/* Always false. */
static bool refuse(const struct setting *setting, const char *wanted, struct error *err)
{
    return fail_with(err, ERR_USAGE, "That value does not fit the setting.", "%s takes %s",
                     setting->key, wanted);
}

/* The types that may also be left empty. */
static bool check_optional(const struct setting *setting, const char *value, struct error *err)
{
    enum setting_type type = setting->type;
    if (value[0] == '\0')
        return true;
    if (type == SETTING_URL && !is_url(slice_of(value)))
        return refuse(setting, "an http:// or https:// URL", err);
    if (setting_is_path(setting) && value[0] != '/')
        return refuse(setting, "a path that starts with /", err);
    if (type == SETTING_HOSTS && !is_host_and_port(value))
        return refuse(setting, "HOST:PORT", err);
    if (type == SETTING_PAIRS && !is_pair(value))
        return refuse(setting, "NAME=VALUE", err);
    return true;
}

bool setting_check(const struct setting *setting, const char *value, struct error *err)
{
    enum setting_type type = setting->type;
    if (strlen(value) > VALUE_MAX_BYTES)
        return refuse(setting, "at most 4,000 bytes", err);
    if (!is_one_line(slice_of(value)))
        return refuse(setting, "one line of UTF-8, with no space at its ends", err);
    if (type == SETTING_NUMBER && !is_number(value, setting->min, setting->max))
        return fail_with(err, ERR_USAGE, "That value does not fit the setting.",
                         "%s takes a whole number from %ld to %ld", setting->key, setting->min,
                         setting->max);
    if (type == SETTING_CHOICE && !is_one_of(value, setting->choices))
        return fail_with(err, ERR_USAGE, "That value does not fit the setting.",
                         "%s takes one of: %s", setting->key, setting->choices);
    if (type == SETTING_SWITCH && !is_one_of(value, "on off true false yes no"))
        return refuse(setting, "on or off", err);
    return check_optional(setting, value, err);
}

static bool add_one(const struct setting *setting, const char *value, struct string_list *values,
                    struct arena *arena, struct error *err)
{
    if (!setting_check(setting, value, err))
        return false;
    if (values->count > 0 && !setting_is_list(setting))
        return fail_with(err, ERR_USAGE, "That setting takes one value.", "%s is set twice",
                         setting->key);
    ARENA_PUSH(arena, values->items, values->count, value);
    return true;
}

bool setting_add(const struct setting *setting, const char *value, struct string_list *values,
                 struct arena *arena, struct error *err)
{
    if (value[0] == '\0') /* it stands for no value */
        return setting_check(setting, value, err);
    if (setting->type != SETTING_HOSTS)
        return add_one(setting, arena_strdup(arena, value), values, arena, err);

    struct slice rest = slice_of(value);
    struct slice host;
    while (slice_split(&rest, ',', &host))
        if (!add_one(setting, arena_text(arena, slice_trim(host)), values, arena, err))
            return false;
    return true;
}
