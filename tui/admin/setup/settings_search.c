/* Choosing the search service. */
#include <string.h>

#include "base/bound.h"
#include "schemas/search_services.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/dialog.h"
#include "tui/kit/person_keys.h"

/* As "host:port", which is how web.allow_private names one. */
static const char *host_of(const char *url, struct arena *arena)
{
    const char *start = strstr(url, "://") + 3;
    const char *host = arena_text(arena, (struct slice){ start, strcspn(start, "/") });
    /* The colons inside an IPv6 address's brackets give no port. */
    bool has_port = strchr(host, ':') != NULL && !slice_ends(slice_of(host), "]");
    if (has_port)
        return host;
    int port = slice_starts(slice_of(url), "https") ? 443 : 80;
    return arena_printf(arena, "%s:%d", host, port);
}

/* The web side may reach the SearXNG that the person has just named, and no longer their last one.
 * `url` is NULL for any other service. */
static bool allow_searxng(struct app *app, const char *url, struct arena *arena)
{
    struct settings settings;
    struct error err;
    if (url != NULL && !setting_check(setting_find("web.search_url"), url, &err)) {
        dialog_error(app, &err);
        return false;
    }
    if (!settings_read(app, &settings, arena))
        return false;
    struct string_list hosts = settings_list(&settings, "web.allow_private");
    const char *old = settings_text(&settings, "web.search_url");
    if (old[0] != '\0' && strcmp(settings_text(&settings, "web.search"), "searxng") == 0)
        hosts = list_without(hosts, host_of(old, arena), arena);
    if (url != NULL)
        hosts = list_with(hosts, host_of(url, arena), arena);
    return settings_write_list(app, "web.allow_private", hosts, arena);
}

/* NULL if the person left, or typed nothing. */
static const char *ask_needed(struct app *app, struct dialog question, struct arena *arena)
{
    const char *answer = dialog_ask(app, question, arena);
    if (answer == NULL || answer[0] != '\0')
        return answer;
    dialog_tell(app, question.title, "Nothing was typed, so nothing was changed.");
    return NULL;
}

/* `url` is the address that it has now, if any. NULL if the person left. */
static const char *ask_searxng(struct app *app, const char *url, struct arena *arena)
{
    struct dialog address = {
        "SearXNG", "Its address, such as pi.local:8080. The web side will be allowed to reach it.",
        .answer = url
    };
    for (;;) {
        address.answer = ask_needed(app, address, arena);
        if (address.answer == NULL)
            return NULL;
        url = address.answer;
        if (strstr(url, "://") == NULL)
            url = arena_printf(arena, "http://%s", url);
        if (allow_searxng(app, url, arena))
            return url;
    }
}

static bool ask_key(struct app *app, const struct search_service *service, struct arena *arena)
{
    struct dialog key = { service->title,
                          arena_printf(arena, "Paste your key for %s.\n" DIM "You get one at %s.",
                                       service->title, service->key_page),
                          .secret = true };
    const char *secret = ask_needed(app, key, arena);
    if (secret == NULL)
        return false;
    return settings_write(app, service->key_setting, secret, arena);
}

/* The order of the writes keeps one service's key from ever going to another's address. */
static bool set_up_search(struct app *app, const struct search_service *service, const char *url,
                          struct arena *arena)
{
    if (service->source == PB__WEB_PAGE__SOURCE__SEARXNG) {
        url = ask_searxng(app, url, arena);
        if (url == NULL)
            return false;
        if (!settings_write(app, "web.search", service->name, arena))
            return false;
        return settings_write(app, "web.search_url", url, arena);
    }
    if (service->needs_key && !ask_key(app, service, arena))
        return false;
    if (!allow_searxng(app, NULL, arena))
        return false;
    if (!settings_write(app, "web.search_url", url, arena))
        return false;
    return settings_write(app, "web.search", service->name, arena);
}

bool ask_search(struct app *app, struct arena *arena)
{
    struct settings settings;
    if (!settings_read(app, &settings, arena))
        return false;
    if (web_is_far(&settings)) /* its search is chosen there */
        return ask_remote(app, arena);
    struct dialog which = { "Web search",
                            .text = "Where should Web search? The company that you pick sees "
                                    "every search, and your internet address." };
    for (size_t i = 0; i < search_service_count; i++)
        rows_add(&which.choices, arena, "%s (%s; seen by %s)", search_services[i].title,
                 search_services[i].terms, search_services[i].seen_by);
    rows_add(&which.choices, arena, "Run Web on a second machine, with its search");

    /* Only a new home starts at the top. Any other keeps what it has unless the person moves. */
    const struct search_service *current = search_service_chosen(&settings);
    bool has_chosen = settings_list(&settings, "web.search").count > 0;
    if (has_chosen || keys_exist())
        which.selected = (int)(current - search_services);
    for (;;) {
        which.selected = dialog_choose(app, which);
        if (which.selected < 0)
            return false;
        if ((size_t)which.selected == search_service_count) {
            if (ask_remote(app, arena))
                return true;
            continue;
        }
        const struct search_service *service = &search_services[which.selected];
        const char *url = ""; /* one service's address is of no use to another */
        if (service == current)
            url = settings_text(&settings, "web.search_url");
        if (set_up_search(app, service, url, arena))
            return true;
    }
}
