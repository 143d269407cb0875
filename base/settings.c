#include "base/settings.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/utf8.h"

#define NUMBER(lowest, highest) .min = (lowest), .max = (highest)

/* clang-format off */
#define AGENT(side) \
    { side ".agent", SETTING_TEXT, "", \
      .help = "Command of an ACP agent for the " side " side; empty for the built-in assistant" }, \
    { side ".agent_programs", SETTING_PATHS, "", \
      .help = "Folders of programs that it may read and run" }, \
    { side ".agent_root", SETTING_PATH, "", \
      .help = "An unpacked container image to be its root; empty for this system's programs" }, \
    { side ".agent_variables", SETTING_PAIRS, "", \
      .help = "NAME=VALUE variables for it" }

const struct setting setting_table[] = {
    { "local.folders", SETTING_PATHS, "",
      .help = "Folders that the local side may read" },
    { "local.model_url", SETTING_URL, "",
      .help = "Model server in the house, ending in /v1; empty for the built-in model" },
    { "local.model", SETTING_TEXT, "",
      .help = "Name of the model on that server" },
    { "local.embedding_model", SETTING_TEXT, "",
      .help = "Name of an embedding model on that server, for searching files by meaning" },
    { "local.model_key", SETTING_SECRET, "",
      .help = "API key for that server" },
    { "local.turn_seconds", SETTING_NUMBER, "1800", NUMBER(1, 86400),
      .help = "Longest that one local answer may take" },
    AGENT("local"),

    { "web.model_url", SETTING_URL, "",
      .help = "Model server for the web side, ending in /v1; empty for the built-in model" },
    { "web.model", SETTING_TEXT, "",
      .help = "Name of the model on that server; empty for the same as local.model" },
    { "web.model_key", SETTING_SECRET, "",
      .help = "API key for that server" },
    { "web.turn_seconds", SETTING_NUMBER, "900", NUMBER(1, 86400),
      .help = "Longest that one web answer may take" },
    AGENT("web"),
    { "web.search", SETTING_CHOICE, "wikipedia", .choices = "wikipedia searxng brave duckduckgo",
      .help = "Search service" },
    { "web.search_url", SETTING_URL, "",
      .help = "Address of the search service; SearXNG needs one" },
    { "web.search_key", SETTING_SECRET, "",
      .help = "API key for Brave Search" },
    { "web.contact", SETTING_TEXT, "",
      .help = "An address for the search service; Wikipedia allows more searches with one" },
    { "web.allow_private", SETTING_HOSTS, "",
      .help = "HOST:PORT addresses in the house that the web side may reach" },

    { "model.shared", SETTING_SWITCH, "off",
      .help = "Let both sides use one server, though its cache joins them" },
    { "model.file", SETTING_PATH, "",
      .help = "GGUF file of the built-in model" },
    { "model.embedding_file", SETTING_PATH, "",
      .help = "GGUF file of an embedding model, for searching files by meaning" },
    { "model.server", SETTING_PATH, "",
      .help = "The llama-server program for the built-in model" },
    { "model.context", SETTING_NUMBER, "0", NUMBER(0, 2000000),
      .help = "Context size in tokens; 0 asks the server" },
    { "model.tools", SETTING_CHOICE, "auto", .choices = "auto on off",
      .help = "Offer tools to the model; auto does unless it has no support for them or is small" },
    { "model.wait_seconds", SETTING_NUMBER, "300", NUMBER(1, 86400),
      .help = "Longest that a model may load or stay silent" },
    { "model.idle_seconds", SETTING_NUMBER, "600", NUMBER(1, 86400),
      .help = "How long the built-in model stays loaded when unused" },

    { "agent.wait_seconds", SETTING_NUMBER, "300", NUMBER(1, 86400),
      .help = "Longest that an ACP agent may stay silent, when it is not waiting for Airlock" },

    { "airlock.brief_bits", SETTING_NUMBER, "160", NUMBER(1, 100000),
      .help = "Most bits that the assistant's part of a brief may cost" },
    { "airlock.prose_chars", SETTING_NUMBER, "4000", NUMBER(1, 100000),
      .help = "Most characters in a prose draft" },
    { "airlock.prose", SETTING_SWITCH, "on",
      .help = "Allow prose drafts; off leaves only briefs" },
    { "airlock.monthly_bits", SETTING_NUMBER, "0", NUMBER(0, 1000000000),
      .help = "Most bits that may cross in 30 days; 0 for no limit" },
    { "airlock.rewrite", SETTING_SWITCH, "off",
      .help = "Have a fresh model context restate prose before it is normalized" },

    { "interlock.enabled", SETTING_SWITCH, "on",
      .help = "Keep the two sides from running at once, so that they cannot signal by load" },
    { "interlock.wait_seconds", SETTING_NUMBER, "1200", NUMBER(1, 86400),
      .help = "Longest that local work waits for other accounts' web work" },

    { "outbox.folder", SETTING_PATH, "",
      .help = "Where saved answers go; empty for Airlock-outbox in your home" },
};
/* clang-format on */

const size_t setting_count = COUNT(setting_table);

const struct setting *setting_find(const char *key)
{
    for (size_t i = 0; i < setting_count; i++)
        if (strcmp(setting_table[i].key, key) == 0)
            return &setting_table[i];
    return NULL;
}

bool setting_is_list(const struct setting *setting)
{
    return setting->type == SETTING_PATHS || setting->type == SETTING_HOSTS ||
           setting->type == SETTING_PAIRS;
}

static bool is_one_of(const char *value, const char *choices)
{
    for (struct slice rest = slice_of(choices), choice; slice_split(&rest, ' ', &choice);)
        if (slice_equal(choice, slice_of(value)))
            return true;
    return false;
}

static bool is_number(const char *value, long min, long max)
{
    size_t digits = strspn(value, "0123456789");
    long number = strtol(value, NULL, 10);
    return digits > 0 && value[digits] == '\0' && number >= min && number <= max;
}

static bool is_url(struct slice value)
{
    return (slice_starts(value, "http://") || slice_starts(value, "https://")) &&
           !slice_ends(value, "://") && memchr(value.ptr, ' ', value.len) == NULL;
}

static bool is_host_and_port(const char *value)
{
    const char *colon = strrchr(value, ':');
    return colon != NULL && colon != value && strpbrk(value, "/ ,") == NULL &&
           is_number(colon + 1, 1, 65535);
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
    return utf8_valid(value) && value.len <= 4000 && slice_trim(value).len == value.len;
}

static bool expect(bool ok, const struct setting *setting, const char *wanted, struct error *err)
{
    return ok || fail_with(err, ERR_USAGE, "That value does not fit the setting.", "%s takes %s",
                           setting->key, wanted);
}

bool setting_check(const struct setting *setting, const char *value, struct error *err)
{
    bool empty = value[0] == '\0';
    if (!is_one_line(slice_of(value)))
        return expect(false, setting, "one line of UTF-8, with no space at its ends", err);
    switch (setting->type) {
    case SETTING_NUMBER:
        return is_number(value, setting->min, setting->max) ||
               fail_with(err, ERR_USAGE, "That value does not fit the setting.",
                         "%s takes a whole number from %ld to %ld", setting->key, setting->min,
                         setting->max);
    case SETTING_CHOICE:
        return is_one_of(value, setting->choices) ||
               fail_with(err, ERR_USAGE, "That value does not fit the setting.",
                         "%s takes one of: %s", setting->key, setting->choices);
    case SETTING_SWITCH:
        return expect(is_one_of(value, "on off true false yes no"), setting, "on or off", err);
    case SETTING_URL:
        return expect(empty || is_url(slice_of(value)), setting, "an http:// or https:// URL", err);
    case SETTING_PATH:
    case SETTING_PATHS:
        return expect(empty || value[0] == '/', setting, "a path that starts with /", err);
    case SETTING_HOSTS:
        return expect(empty || is_host_and_port(value), setting, "HOST:PORT", err);
    case SETTING_PAIRS:
        return expect(empty || is_pair(value), setting, "NAME=VALUE", err);
    default:
        return true;
    }
}

struct string_list settings_list(const struct settings *settings, const char *key)
{
    const struct setting *setting = setting_find(key);
    assert(setting != NULL);
    return settings->values[setting - setting_table];
}

const char *settings_text(const struct settings *settings, const char *key)
{
    struct string_list values = settings_list(settings, key);
    return values.count > 0 ? values.items[0] : setting_find(key)->fallback;
}

long settings_number(const struct settings *settings, const char *key)
{
    return strtol(settings_text(settings, key), NULL, 10);
}

bool settings_on(const struct settings *settings, const char *key)
{
    return is_one_of(settings_text(settings, key), "on true yes");
}

const char *settings_model_url(const struct settings *settings, const char *side)
{
    const char *web_url = settings_text(settings, "web.model_url");
    if (strcmp(side, "web") == 0 && (web_url[0] != '\0' || !settings_on(settings, "model.shared")))
        return web_url;
    return settings_text(settings, "local.model_url");
}

const char *embedder_name(const struct settings *settings, struct arena *arena)
{
    const char *file = settings_text(settings, "model.embedding_file");
    if (file[0] != '\0') {
        struct stat info;
        if (stat(file, &info) != 0)
            return "missing file";
        return arena_printf(arena, "file of %lld bytes from %lld.%09ld", (long long)info.st_size,
                            (long long)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
    }
    const char *url = settings_text(settings, "local.model_url");
    const char *model = settings_text(settings, "local.embedding_model");
    if (url[0] == '\0' || model[0] == '\0')
        return "";
    return arena_printf(arena, "%s at %s", model, url);
}
