/* The model servers and the search service. Only an address that the person gave is contacted. */
#include <string.h>
#include <unistd.h>

#include "agents/engine/builtin_engine.h"
#include "agents/engine/builtin_model.h"
#include "agents/engine/builtin_speed.h"
#include "agents/engine/builtin_trial.h"
#include "base/paths.h"
#include "base/process.h"
#include "ipc/channel.h"
#include "schemas/web.pb-c.h"
#include "tui/admin/health/health.h"
#include "tui/admin/setup/configure.h"

enum { CONTEXT_ENOUGH = 8192, SECONDS_BEARABLE = 60 };

/* Adds the check as a warning, or, if `well` is not NULL, as passed with those words. */
static void warn_unless(struct health *health, const char *well, struct health_check warning)
{
    warning.state = HEALTH_WARNING;
    health_add(health, well ? (struct health_check){ warning.id, .words = well } : warning);
}

static void check_context(struct health *health, const char *side, const Pb__ModelInfo *info)
{
    struct arena *arena = health->arena;
    bool small = info->context_tokens < CONTEXT_ENOUGH;
    const char *size = arena_printf(arena, "The %s model %s %u tokens at a time%s.", side,
                                    info->context_guessed ? "is taken to read" : "reads",
                                    info->context_tokens, small ? ", too few for long texts" : "");
    warn_unless(health, small || info->context_guessed ? NULL : size,
                (struct health_check){
                    arena_printf(arena, "model.%s.context", side), .words = size,
                    .fix = "Give the server a context of 8192 or more (Ollama: "
                           "OLLAMA_CONTEXT_LENGTH). If it does not tell its size, or is built in, "
                           "run: airlock config set model.context TOKENS" });
}

static void check_tools(struct health *health, const char *side, const Pb__ModelInfo *info)
{
    struct arena *arena = health->arena;
    struct health_check check = { .id = arena_printf(arena, "model.%s.tools", side) };
    if (info->tools_work && !info->without_tools) {
        check.words = arena_printf(arena, "The %s model can use tools.", side);
    } else {
        check.state = HEALTH_WARNING;
        check.words = arena_printf(arena,
                                   "The %s model works without tools. It answers from what Airlock "
                                   "finds for it, and cannot look further by itself.",
                                   side);
        check.fix = "For more, or for another agent, choose a larger model that supports tools, "
                    "and see the setting model.tools.";
    }
    health_add(health, check);
}

static void check_answers(struct health *health, const char *side, const Pb__ModelInfo *info)
{
    check_tools(health, side, info);
    check_context(health, side, info);
    if (strcmp(side, "local") == 0)
        warn_unless(health,
                    info->cloud == PB__MODEL_INFO__CLOUD__CLOUD_ON
                        ? NULL
                        : "The local model's server is in the house, and names no cloud.",
                    (struct health_check){
                        "model.local.cloud",
                        .words = "Ollama's cloud models are switched on. Airlock refuses those "
                                 "that it can recognise.",
                        .fix = "To be sure, start Ollama with OLLAMA_NO_CLOUD=1." });
}

/* `subject` starts a sentence. */
static void check_speed(struct health *health, const char *side, const char *subject)
{
    struct arena *arena = health->arena;
    const char *id = arena_printf(arena, "model.%s.speed", side);
    double seconds;
    struct error err;
    if (!trial_answer(side, &seconds, arena, &err)) {
        health_add_error(health, id, arena_printf(arena, "%s: ", subject), &err);
        return;
    }
    const char *words =
        arena_printf(arena, "%s takes %s for an answer.", subject, speed_words(seconds, arena));
    struct health_check check = { id, .words = words };
    if (seconds > SECONDS_BEARABLE) {
        check.state = HEALTH_WARNING;
        check.fix = "Choose a smaller model, or a server with a graphics card.";
    }
    health_add(health, check);
}

static void check_builtin(struct health *health, const char *id, const char *side,
                          const struct settings *settings)
{
    struct health_check check = {
        id, .words = arena_printf(health->arena, "The %s side has the built-in model.", side)
    };
    if (!builtin_ready(settings)) {
        check.state = HEALTH_FAILED;
        check.words = arena_printf(health->arena, "The %s side has no model.", side);
        check.fix = "Get the built-in one: airlock model get";
    }
    health_add(health, check);
    Pb__ModelInfo info = PB__MODEL_INFO__INIT;
    info.context_tokens = (uint32_t)settings_number(settings, "model.context");
    if (info.context_tokens != 0)
        check_context(health, side, &info);
}

/* Gives whether the side shares its server with the other. */
static bool check_model(struct health *health, const char *side, const struct settings *settings)
{
    struct arena *arena = health->arena;
    const char *id = arena_printf(arena, "model.%s", side);
    if (settings_model_url(settings, side)[0] == '\0') {
        check_builtin(health, id, side, settings);
        return false;
    }
    struct error err;
    const Pb__ModelInfo *info =
        configure_ask_broker((const char *[]){ side, "--test", NULL }, arena, &err);
    if (info == NULL) {
        health_add_error(health, id, arena_printf(arena, "The %s model: ", side), &err);
        return false;
    }
    health_add(health, (struct health_check){
                           id, .words = arena_printf(arena, "The %s model answers.", side) });
    check_answers(health, side, info);
    check_speed(health, side, arena_printf(arena, "The %s model", side));
    return info->shared;
}

/* The two sides run the same file on the same engine, so one trial serves for both. */
static void check_engine(struct health *health, const struct settings *settings)
{
    const char *side = "local";
    if (settings_model_url(settings, side)[0] != '\0')
        side = "web";
    if (settings_model_url(settings, side)[0] != '\0' || !builtin_ready(settings))
        return;
    if (engine_is_slow(settings_text(settings, "model.server"), health->arena))
        health_add(health, (struct health_check){ "model.engine", HEALTH_WARNING, ENGINE_SLOW_WORDS,
                                                  .fix = ENGINE_SLOW_CURE });
    check_speed(health, side, "The built-in model");
}

/* Never more than a warning, since a search by words still works. */
static void check_embedder(struct health *health, const struct settings *settings)
{
    struct health_check check = { "model.embedder", HEALTH_WARNING, .words = NULL };
    struct error err;
    if (!builtin_has_embedder(settings)) {
        check.words = "There is no embedder. " BUILTIN_WORDS_ONLY;
        check.fix = BUILTIN_EMBEDDER_CURE;
    } else if (!trial_embedder(health->arena, &err)) {
        check.words = "The embedder does not work. " BUILTIN_WORDS_ONLY;
        check.fix = arena_strdup(health->arena, err.message);
        check.detail = arena_strdup(health->arena, err.detail);
    } else {
        check.state = HEALTH_OK;
        check.words = "The embedder works, so files are found by meaning too.";
    }
    health_add(health, check);
}

void health_models(struct health *health, const struct settings *settings)
{
    const char *url = settings_model_url(settings, "local");
    bool shared = url[0] != '\0' && strcmp(url, settings_model_url(settings, "web")) == 0;
    shared |= check_model(health, "local", settings);
    shared |= check_model(health, "web", settings);
    check_engine(health, settings);
    check_embedder(health, settings);
    warn_unless(
        health, shared ? NULL : "The two sides were not found to share a model server.",
        (struct health_check){
            "model.shared",
            .words = "Both sides share one model server, whose cache may let them signal "
                     "to each other.",
            .fix = "Start a second server, and run: airlock config set web.model_url URL" });
}

static bool is_own_server(const struct settings *settings, const char *url, struct arena *arena)
{
    const char *host = strstr(url, "://") + 3;
    const char *named = arena_text(arena, (struct slice){ host, strcspn(host, "/?#") });
    const char *implied = arena_printf(arena, "%s:%d", named, url[4] == ':' ? 80 : 443);
    struct string_list listed = settings_list(settings, "web.allow_private");
    for (size_t i = 0; i < listed.count; i++)
        if (strcasecmp(listed.items[i], named) == 0 || strcasecmp(listed.items[i], implied) == 0)
            return true;
    return false;
}

/* The broker asks before each hop. A redirect, which may lead anywhere, gets no leave. */
static bool await_results(int channel, struct arena *arena, struct error *err)
{
    const Pb__WebEvent *event;
    while ((event = channel_receive(channel, &pb__web_event__descriptor, WIRE_MAX, arena, err))) {
        if (event->body_case == PB__WEB_EVENT__BODY_FAILURE) {
            failure_to_error(event->failure, err);
            break;
        }
        if (event->body_case == PB__WEB_EVENT__BODY_PAGE && event->page->status == 200)
            return true;
        if (event->body_case != PB__WEB_EVENT__BODY_VISIT ||
            event->visit->kind == PB__VISIT__KIND__REDIRECT)
            return fail(err, ERR_WEB,
                        "Your search server gave no results at that address. Correct it: airlock "
                        "config set web.search_url URL");
        if (!channel_send(channel, EMPTY, err))
            break;
    }
    return false;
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
    bool ok = channel_send(broker, &request, err) && await_results(broker, arena, err);
    close(broker);
    process_end(&pid);
    return ok;
}

static bool search_settings_whole(const char *service, const char *url, struct error *err)
{
    if (strcmp(service, "searxng") == 0 && url[0] == '\0')
        return fail(err, ERR_SETTINGS,
                    "SearXNG has no address. Run: airlock config set web.search_url URL");
    struct buf key = { 0 };
    bool ok = strcmp(service, "brave") != 0 ||
              (settings_secret("web.search_key", &key, err) &&
               (key.len > 0 || fail(err, ERR_SETTINGS,
                                    "Brave Search has no key. Run: airlock config set "
                                    "web.search_key -")));
    if (key.len > 0)
        explicit_bzero(key.ptr, key.len);
    buf_free(&key);
    return ok;
}

void health_search(struct health *health, const struct settings *settings)
{
    const char *service = settings_text(settings, "web.search");
    const char *url = settings_text(settings, "web.search_url");
    bool own = url[0] != '\0' && is_own_server(settings, url, health->arena);
    struct error err;
    if (!search_settings_whole(service, url, &err) || (own && !try_search(health->arena, &err))) {
        health_add_error(health, "search", "Search: ", &err);
        return;
    }
    const char *well =
        own ? "Your search server answers."
            : arena_printf(health->arena, "Search is set to %s, which was not contacted.", service);
    warn_unless(health, !own && slice_starts(slice_of(url), "http:") ? NULL : well,
                (struct health_check){
                    "search",
                    .words = "The search address is not encrypted, and not listed as your own.",
                    .fix = "If it is in the house, run: airlock config set web.allow_private "
                           "HOST:PORT" });
}
