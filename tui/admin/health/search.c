/* Checks the search service. Only a server that the person listed as their own is contacted. */
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/process.h"
#include "ipc/channel.h"
#include "schemas/search_services.h"
#include "tui/admin/health/health.h"

/* Whether the person listed this URL's server as their own. The settings hold only URLs that start
 * with http:// or https://. */
static bool is_own_server(const struct settings *settings, const char *url, struct arena *arena)
{
    const char *host = strstr(url, "://") + strlen("://");
    const char *named = arena_text(arena, (struct slice){ host, strcspn(host, "/?#") });
    int usual_port = url[strlen("http")] == ':' ? 80 : 443;
    const char *implied = arena_printf(arena, "%s:%d", named, usual_port);
    struct string_list listed = settings_list(settings, "web.allow_private");
    for (size_t i = 0; i < listed.count; i++)
        if (strcasecmp(listed.items[i], named) == 0 || strcasecmp(listed.items[i], implied) == 0)
            return true;
    return false;
}

/* The broker asks before each hop. A redirect, which may lead anywhere, gets no leave. */
static bool await_results(int channel, struct arena *arena, struct error *err)
{
    for (;;) {
        const Pb__WebEvent *event =
            channel_receive(channel, &pb__web_event__descriptor, WIRE_MAX, arena, err);
        if (event == NULL)
            return false;
        if (event->body_case == PB__WEB_EVENT__BODY_FAILURE) {
            failure_to_error(event->failure, err);
            return false;
        }
        if (event->body_case == PB__WEB_EVENT__BODY_PAGE && event->page->status == 200)
            return true;
        if (event->body_case != PB__WEB_EVENT__BODY_VISIT ||
            event->visit->kind == PB__VISIT__KIND__REDIRECT)
            return fail(err, ERR_WEB,
                        "Your search server gave no results at that address. Correct it: airlock "
                        "config set web.search_url URL");
        if (!channel_send(channel, EMPTY, err))
            return false;
    }
}

static bool try_search(struct arena *arena, struct error *err)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-web-broker"), NULL };
    pid_t pid;
    int broker;
    if (!channel_spawn((struct spawn){ argv, .fds = { -1, -1, -1 } }, &pid, &broker, err))
        return false;
    Pb__WebRequest request = PB__WEB_REQUEST__INIT;
    SET_BODY(request, PB__WEB_REQUEST__BODY_SEARCH, search, "test");
    bool ok = channel_send(broker, &request, err);
    if (ok)
        ok = await_results(broker, arena, err);
    close(broker);
    process_end(&pid);
    return ok;
}

static bool settings_are_whole(const struct search_service *service, const char *url,
                               struct error *err)
{
    struct buf key = { 0 };
    bool ok = true;
    if (service->needs_key)
        ok = settings_secret(service->key_setting, &key, err);
    if (ok)
        ok = search_service_ready(service, url, key.len > 0, err);
    if (key.len > 0)
        explicit_bzero(key.ptr, key.len);
    buf_free(&key);
    return ok;
}

void health_search(struct health *health, const struct settings *settings)
{
    struct arena *arena = health->arena;
    const struct search_service *service = search_service_chosen(settings);
    const char *url = settings_text(settings, "web.search_url");
    struct health_check check = { .id = "search" };
    struct error err;
    if (!settings_are_whole(service, url, &err)) {
        health_add_error(health, check.id, "Search: ", &err);
        return;
    }
    if (url[0] != '\0' && is_own_server(settings, url, arena)) {
        if (!try_search(arena, &err)) {
            health_add_error(health, check.id, "Search: ", &err);
            return;
        }
        check.words = "Your search server answers.";
    } else if (slice_starts(slice_of(url), "http:")) {
        check.state = HEALTH_WARNING;
        check.words = "The search address is not encrypted, and not listed as your own.";
        check.fix = "If it is in the house, run: airlock config set web.allow_private HOST:PORT";
    } else {
        check.words =
            arena_printf(arena, "Search is set to %s, which was not contacted.", service->name);
    }
    health_add(health, check);
}
