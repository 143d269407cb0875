#include "base/settings.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NUMBER(lowest, highest) .min = (lowest), .max = (highest)

/* clang-format off */
#define AGENT(side) \
    { side ".agent", SETTING_TEXT, "", .is_command = true, \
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
    { "local.shown", SETTING_PATHS, "", .takes_files = true,
      .help = "Files in them that it may read, though they look like keys or passwords" },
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
      .help = "Model server for the web side, usually ending in /v1; empty for the built-in model" },
    { "web.model", SETTING_TEXT, "",
      .help = "Name of the model on that server; empty for the same as local.model" },
    { "web.model_key", SETTING_SECRET, "",
      .help = "API key for that server" },
    { "web.model_context", SETTING_NUMBER, "0", NUMBER(0, 2000000),
      .help = "Context size in tokens on that server; 0 for the same as model.context" },
    { "web.turn_seconds", SETTING_NUMBER, "900", NUMBER(1, 86400),
      .help = "Longest that one web answer may take" },
    AGENT("web"),
    { "web.own_files", SETTING_CHOICE, "auto", .choices = "auto on off",
      .help = "Give the web side its own copies of programs; auto does for the built-in assistant" },
    { "web.remote_command", SETTING_TEXT, "", .is_command = true,
      .help = "Command that reaches `airlock serve-web` on another machine; empty for this one" },
    { "web.remote", SETTING_TEXT, "",
      .help = "That machine's name, for the screens" },
    { "web.search", SETTING_CHOICE, "wikipedia",
      .choices = "wikipedia searxng brave duckduckgo tavily exa ollama kagi",
      .help = "Search service" },
    { "web.search_url", SETTING_URL, "",
      .help = "Address of the search service; SearXNG needs one" },
    { "web.search_key", SETTING_SECRET, "",
      .help = "API key for Brave Search" },
    { "web.tavily_key", SETTING_SECRET, "",
      .help = "API key for Tavily, which allows more searches with one" },
    { "web.exa_key", SETTING_SECRET, "",
      .help = "API key for Exa, which allows more searches with one" },
    { "web.ollama_key", SETTING_SECRET, "",
      .help = "API key for Ollama's web search" },
    { "web.kagi_key", SETTING_SECRET, "",
      .help = "API key for Kagi" },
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
      .help = "Longest that a model may load, stay silent or be busy" },
    { "model.idle_seconds", SETTING_NUMBER, "600", NUMBER(1, 86400),
      .help = "How long the built-in model and the scan's cell stay ready when unused" },

    { "accounts.minutes", SETTING_NUMBER, "30", NUMBER(0, 1440),
      .help = "Minutes between fetches of mail and calendars; 0 fetches only when you ask" },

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
    { "interlock.pause", SETTING_SWITCH, "on",
      .help = "Pause local work for the web side; off ends it and starts it again" },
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

bool setting_is_path(const struct setting *setting)
{
    return setting->type == SETTING_PATH || setting->type == SETTING_PATHS;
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
    if (values.count == 0)
        return setting_find(key)->fallback;
    return values.items[0];
}

long settings_number(const struct settings *settings, const char *key)
{
    return strtol(settings_text(settings, key), NULL, 10);
}

bool settings_on(const struct settings *settings, const char *key)
{
    const char *value = settings_text(settings, key);
    return strcmp(value, "on") == 0 || strcmp(value, "true") == 0 || strcmp(value, "yes") == 0;
}

const char *settings_model_url(const struct settings *settings, const char *side)
{
    const char *local_url = settings_text(settings, "local.model_url");
    const char *web_url = settings_text(settings, "web.model_url");
    if (strcmp(side, "web") != 0)
        return local_url;
    if (web_url[0] == '\0' && settings_on(settings, "model.shared"))
        return local_url;
    return web_url;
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
