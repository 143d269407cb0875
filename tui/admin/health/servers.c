/* Checks the model servers. Only an address that the person gave is contacted. */
#include <string.h>

#include "agents/engine/builtin_engine.h"
#include "agents/engine/builtin_model.h"
#include "agents/engine/builtin_speed.h"
#include "agents/engine/builtin_trial.h"
#include "base/bound.h"
#include "tui/admin/health/health.h"
#include "tui/admin/setup/configure.h"
#include "tui/admin/setup/context_advice.h"

enum { CONTEXT_ENOUGH = 8192, SECONDS_BEARABLE = 60 };

static void add_pass(struct health *health, const char *id, const char *words)
{
    health_add(health, (struct health_check){ .id = id, .state = HEALTH_OK, .words = words });
}

static void add_warning(struct health *health, const char *id, const char *words, const char *fix)
{
    health_add(health, (struct health_check){
                           .id = id, .state = HEALTH_WARNING, .words = words, .fix = fix });
}

static void check_context(struct health *health, const char *side, const Pb__ModelInfo *info,
                          const struct settings *settings)
{
    struct arena *arena = health->arena;
    const char *id = arena_printf(arena, "model.%s.context", side);
    bool small = info->context_tokens < CONTEXT_ENOUGH;
    const char *reads = info->context_guessed ? "is taken to read" : "reads";
    const char *verdict = small ? ", too few for long texts" : "";
    const char *words = arena_printf(arena, "The %s model %s %u tokens at a time%s.", side, reads,
                                     info->context_tokens, verdict);
    if (!small && !info->context_guessed) {
        add_pass(health, id, words);
        return;
    }
    const char *cure = context_advice(settings, side, info->server, CONTEXT_ENOUGH, arena);
    add_warning(health, id, words, cure);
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

static void check_cloud(struct health *health, const Pb__ModelInfo *info)
{
    const char *id = "model.local.cloud";
    if (info->cloud == PB__MODEL_INFO__CLOUD__CLOUD_ON)
        add_warning(health, id,
                    "Ollama's cloud models are switched on. Airlock refuses those "
                    "that it can recognise.",
                    "To be sure, start Ollama with OLLAMA_NO_CLOUD=1.");
    else
        add_pass(health, id, "The local model's server is in the house, and names no cloud.");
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
        check_context(health, side, &info, settings);
}

/* Gives what its server said, or NULL. */
static const Pb__ModelInfo *check_model(struct health *health, const char *side,
                                        const struct settings *settings)
{
    struct arena *arena = health->arena;
    const char *id = arena_printf(arena, "model.%s", side);
    if (settings_model_url(settings, side)[0] == '\0') {
        check_builtin(health, id, side, settings);
        return NULL;
    }
    struct error err;
    const Pb__ModelInfo *info =
        configure_ask_broker((const char *[]){ side, "--test", NULL }, arena, &err);
    if (info == NULL) {
        health_add_error(health, id, arena_printf(arena, "The %s model: ", side), &err);
        return NULL;
    }
    add_pass(health, id, arena_printf(arena, "The %s model answers.", side));
    check_tools(health, side, info);
    check_context(health, side, info, settings);
    if (strcmp(side, "local") == 0)
        check_cloud(health, info);
    check_speed(health, side, arena_printf(arena, "The %s model", side));
    return info;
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
        add_warning(health, "model.engine", ENGINE_SLOW_WORDS, ENGINE_SLOW_CURE);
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

static void check_sharing(struct health *health, const Pb__ModelInfo *local,
                          const Pb__ModelInfo *web, const struct settings *settings)
{
    const char *url = settings_model_url(settings, "local");
    bool same_url = url[0] != '\0' && strcmp(url, settings_model_url(settings, "web")) == 0;
    bool local_shares = local != NULL && local->shared;
    bool web_shares = web != NULL && web->shared;
    if (!same_url && !local_shares && !web_shares) {
        add_pass(health, "model.shared", "The two sides were not found to share a model server.");
        return;
    }
    const char *cure = "Start a second server, and run: airlock config set web.model_url URL";
    if (local != NULL && local->server == PB__MODEL_INFO__SERVER__OLLAMA)
        cure = "Start a second Ollama with OLLAMA_HOST=127.0.0.1:11435, and run: airlock config "
               "set web.model_url http://127.0.0.1:11435/v1";
    add_warning(health, "model.shared",
                "Both sides share one model server, whose cache may let them signal to each other.",
                cure);
}

void health_models(struct health *health, const struct settings *settings)
{
    const Pb__ModelInfo *local = check_model(health, "local", settings);
    const Pb__ModelInfo *web = NULL;
    if (!web_is_far(settings))
        web = check_model(health, "web", settings);
    check_engine(health, settings);
    check_embedder(health, settings);
    if (!web_is_far(settings))
        check_sharing(health, local, web, settings);
}
