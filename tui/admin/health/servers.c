/* Checks the model servers. Only an address that the person gave is contacted. */
#include <string.h>
#include <sys/param.h>

#include "agents/engine/builtin_engine.h"
#include "agents/engine/builtin_model.h"
#include "agents/engine/builtin_speed.h"
#include "agents/engine/builtin_trial.h"
#include "base/bound.h"
#include "tui/admin/health/health.h"
#include "tui/admin/setup/configure.h"
#include "tui/admin/setup/context_advice.h"
#include "tui/kit/phrases.h"

enum { CONTEXT_ENOUGH = 8192, SECONDS_BEARABLE = 60, TOKENS_ON_A_PAGE = 650 };

/* A trial can take minutes, so one is made for each model, however many sides use it. */
struct trial {
    const Pb__ModelInfo *info; /* what its server said; NULL if it did not answer */
    bool timed;
    double seconds;
    struct error err; /* why it did not answer, or could not be timed */
};

/* The checks of one side's model. */
struct report {
    struct health *health;
    const struct settings *settings;
    const char *side;
    const char *subject; /* starts a sentence */
    bool repeats;        /* the other side has the same model, and was told of first */
};

/* `topic` ends the check's id. */
static void add(const struct report *report, const char *topic, struct health_check check)
{
    check.id = arena_printf(report->health->arena, "model.%s%s", report->side, topic);
    check.repeats = report->repeats;
    health_add(report->health, check);
}

static void add_failure(const struct report *report, const char *topic, const struct error *err)
{
    struct arena *arena = report->health->arena;
    add(report, topic,
        health_failure("", arena_printf(arena, "%s: ", report->subject), err, arena));
}

static void announce(struct health *health, const char *step, const char *side)
{
    if (health->announce != NULL)
        health->announce(health->context,
                         arena_printf(health->arena, "%s the %s model", step, side));
}

static void check_context(const struct report *report, const Pb__ModelInfo *info)
{
    struct arena *arena = report->health->arena;
    uint32_t tokens = info->context_tokens;
    const char *pages = counted(MAX(tokens / TOKENS_ON_A_PAGE, 1U), "page", arena);
    struct health_check check = { .state = HEALTH_WARNING };
    check.detail = arena_printf(arena, "%u tokens", tokens);
    if (info->context_guessed) {
        check.words = arena_printf(arena,
                                   "%s does not say how much it can read, so it is given about %s "
                                   "at a time.",
                                   report->subject, pages);
    } else if (tokens < CONTEXT_ENOUGH) {
        check.words = arena_printf(arena,
                                   "%s reads only about %s at a time, so it will miss parts of "
                                   "long texts.",
                                   report->subject, pages);
    } else {
        check.state = HEALTH_OK;
        check.words = arena_printf(arena, "%s reads about %s at a time.", report->subject, pages);
    }
    if (check.state != HEALTH_OK)
        check.fix =
            context_advice(report->settings, report->side, info->server, CONTEXT_ENOUGH, arena);
    add(report, ".context", check);
}

static void check_tools(const struct report *report, const Pb__ModelInfo *info)
{
    struct arena *arena = report->health->arena;
    struct health_check check = { .state = HEALTH_OK };
    if (info->tools_work && !info->without_tools) {
        check.words = arena_printf(arena, "%s can look things up by itself.", report->subject);
    } else {
        check.state = HEALTH_WARNING;
        check.words = arena_printf(arena,
                                   "%s answers from what Airlock finds for it, and cannot look "
                                   "further by itself.",
                                   report->subject);
        check.fix = "For harder questions, choose a larger model that is marked \"tools\".";
        if (strcmp(settings_text(report->settings, "model.tools"), "off") == 0)
            check.fix = "To let it, run: airlock config set model.tools auto";
    }
    add(report, ".tools", check);
}

static void check_cloud(const struct report *report, const Pb__ModelInfo *info)
{
    struct health_check check = {
        .words = "The local model's server is in the house, and names no cloud."
    };
    if (info->cloud == PB__MODEL_INFO__CLOUD__CLOUD_ON) {
        check.state = HEALTH_WARNING;
        check.words = "Ollama can send some models' work over the internet. Airlock keeps your "
                      "files from those that it can recognise.";
        check.fix = "To be sure, start Ollama with OLLAMA_NO_CLOUD=1.";
    }
    add(report, ".cloud", check);
}

static void check_speed(const struct report *report, const struct trial *trial)
{
    struct arena *arena = report->health->arena;
    if (!trial->timed) {
        add_failure(report, ".speed", &trial->err);
        return;
    }
    struct health_check check = { .words = arena_printf(arena, "%s takes %s for an answer.",
                                                        report->subject,
                                                        speed_words(trial->seconds, arena)) };
    if (trial->seconds > SECONDS_BEARABLE) {
        check.state = HEALTH_WARNING;
        check.fix = "Choose a smaller model, or a server with a graphics card.";
    }
    add(report, ".speed", check);
}

static void time_an_answer(struct health *health, const char *side, struct trial *trial)
{
    announce(health, "Timing", side);
    trial->timed = trial_answer(side, &trial->seconds, health->arena, &trial->err);
}

static struct trial try_server(struct health *health, const char *side)
{
    struct trial trial = { 0 };
    const char *words[] = { side, "--test", NULL };
    announce(health, "Loading and asking", side);
    trial.info = configure_ask_broker(words, health->arena, &trial.err);
    if (trial.info != NULL)
        time_an_answer(health, side, &trial);
    return trial;
}

static void check_server(const struct report *report, const struct trial *trial)
{
    if (trial->info == NULL) {
        add_failure(report, "", &trial->err);
        return;
    }
    const char *words = arena_printf(report->health->arena, "%s answers.", report->subject);
    add(report, "", (struct health_check){ .words = words });
    check_tools(report, trial->info);
    check_context(report, trial->info);
    if (strcmp(report->side, "local") == 0)
        check_cloud(report, trial->info);
    check_speed(report, trial);
}

static void check_builtin(const struct report *report)
{
    struct arena *arena = report->health->arena;
    struct health_check check = { .words = arena_printf(
                                      arena, "The %s side has the built-in model.", report->side) };
    if (!builtin_ready(report->settings)) {
        check.state = HEALTH_FAILED;
        check.words = arena_printf(arena, "The %s side has no model.", report->side);
        check.fix = "Get the built-in one: airlock model get";
    }
    add(report, "", check);
    Pb__ModelInfo info = PB__MODEL_INFO__INIT;
    info.context_tokens = (uint32_t)settings_number(report->settings, "model.context");
    if (info.context_tokens != 0)
        check_context(report, &info);
}

/* The trial is empty for the built-in model, which check_engine() tries. */
static struct trial check_model(const struct report *report)
{
    struct trial trial = { 0 };
    if (settings_model_url(report->settings, report->side)[0] == '\0') {
        check_builtin(report);
        return trial;
    }
    trial = try_server(report->health, report->side);
    check_server(report, &trial);
    return trial;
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
    struct report report = { health, settings, side, .subject = "The built-in model" };
    struct trial trial = { 0 };
    time_an_answer(health, side, &trial);
    check_speed(&report, &trial);
}

/* Never more than a warning, since a search by words still works. */
static void check_embedder(struct health *health, const struct settings *settings)
{
    struct health_check check = { "model.embedder", HEALTH_WARNING, .words = NULL };
    struct error err;
    announce(health, "Trying", "file search's");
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

static bool have_one_address(const struct settings *settings)
{
    const char *url = settings_model_url(settings, "local");
    return url[0] != '\0' && strcmp(url, settings_model_url(settings, "web")) == 0;
}

static bool was_told(const struct health *health, const char *id)
{
    for (size_t i = 0; i < health->count; i++)
        if (strcmp(health->checks[i]->id, id) == 0)
            return true;
    return false;
}

static void check_sharing(struct health *health, const Pb__ModelInfo *local,
                          const Pb__ModelInfo *web, const struct settings *settings)
{
    struct health_check check = { "model.shared",
                                  .words =
                                      "The two sides were not found to share a model server." };
    bool local_shares = local != NULL && local->shared;
    bool web_shares = web != NULL && web->shared;
    if (have_one_address(settings) || local_shares || web_shares) {
        check.state = HEALTH_WARNING;
        check.words = BOUND_GAP_WORDS ", because both use one model server.";
        check.fix = "Choose the built-in model for Web, or another server, under /settings.";
        check.repeats = was_told(health, "bound.shared_model");
    }
    health_add(health, check);
}

/* Whether a trial of the web side's model would only repeat that of the local side's. */
static bool have_one_model(const struct settings *settings)
{
    if (web_is_far(settings) || !have_one_address(settings))
        return false;
    const char *name = settings_text(settings, "web.model");
    if (name[0] != '\0' && strcmp(name, settings_text(settings, "local.model")) != 0)
        return false;
    if (settings_number(settings, "web.model_context") > 0)
        return false;
    struct buf key = { 0 };
    struct error ignored; /* the web side's own trial then tells of it */
    bool has_no_own_key = settings_secret("web.model_key", &key, &ignored) && key.len == 0;
    buf_free(&key);
    return has_no_own_key;
}

void health_models(struct health *health, const struct settings *settings)
{
    struct report local = { health, settings, "local", .subject = "The local model" };
    struct report web = { health, settings, "web", .subject = "The web model" };
    bool one_model = have_one_model(settings);
    if (one_model)
        local.subject = "The model";
    struct trial local_trial = check_model(&local);
    struct trial web_trial = { 0 };
    /* The local side has stricter rules, so what it may not use may still serve the web side. */
    if (one_model && local_trial.err.code != ERR_POLICY) {
        web.repeats = true;
        check_server(&web, &local_trial);
    } else if (!web_is_far(settings)) {
        web_trial = check_model(&web);
    }
    check_engine(health, settings);
    check_embedder(health, settings);
    if (!web_is_far(settings))
        check_sharing(health, local_trial.info, web_trial.info, settings);
}
