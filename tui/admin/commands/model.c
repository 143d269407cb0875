#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "agents/engine/builtin_engine.h"
#include "agents/engine/builtin_model.h"
#include "agents/engine/builtin_speed.h"
#include "agents/engine/builtin_trial.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/gauge.h"
#include "tui/kit/escape.h"

static void show_embedder(struct invocation *call, const struct settings *settings)
{
    const char *file = settings_text(settings, "model.embedding_file");
    if (!builtin_has_embedder(settings))
        say(call,
            "Embedder:    %s. " BUILTIN_WORDS_ONLY "\n             " BUILTIN_EMBEDDER_CURE "\n",
            file[0] ? "its file is missing" : "none");
    else if (file[0] != '\0')
        say(call, "Embedder:    %s\n", file);
    else
        say(call, "Embedder:    %s, on the local side's server\n",
            settings_text(settings, "local.embedding_model"));
}

static bool show(struct invocation *call, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, call->arena, err))
        return false;
    const char *file = settings_text(&settings, "model.file");
    const char *server = settings_text(&settings, "model.server");
    const char *local = settings_model_url(&settings, "local");
    const char *web = settings_model_url(&settings, "web");
    bool ready = builtin_ready(&settings);
    bool slow = engine_is_slow(server, call->arena);
    call->result =
        json_pack("{sb so? so? so? so? sb sb so?}", "ready", ready, "file", json_string(file),
                  "server", json_string(server), "local_url", json_string(local), "web_url",
                  json_string(web), "slow", slow, "embedder_ready", builtin_has_embedder(&settings),
                  "embedding_file", json_string(settings_text(&settings, "model.embedding_file")));
    say(call, "Local side:  %s\nWeb side:    %s\n", local[0] ? local : "the built-in model",
        web[0] ? web : "the built-in model");
    if (ready)
        say(call, "Built in:    %s\nRun by:      %s\n", file, server);
    else
        say(call, "Built in:    %s. Get it with: airlock model get\n",
            file[0] ? "its file or its server is missing" : "not set up");
    if (slow)
        say(call, "             " ENGINE_SLOW_WORDS "\n             " ENGINE_SLOW_CURE "\n");
    show_embedder(call, &settings);
    return true;
}

/* One run of `model get`. */
struct getting {
    struct invocation *call;
    bool downloaded;
};

static bool can_ask(const struct invocation *call)
{
    return !call->json && isatty(STDIN_FILENO);
}

static bool says_yes(const struct invocation *call, const char *question)
{
    char answer[64];
    remark(call, "%s [y/N] ", question);
    if (fgets(answer, sizeof answer, stdin) == NULL)
        return false;
    return answer[0] == 'y' || answer[0] == 'Y';
}

static void list_other_models(const struct invocation *call, const struct builtin_plan *plan)
{
    const char *heading = "For another model, add --name and one of these names:\n";
    const struct catalogue_entry *model = catalogue_next(&plan->catalogue, "model", NULL);
    for (; model != NULL; model = catalogue_next(&plan->catalogue, "model", model)) {
        if (model == plan->model)
            continue;
        remark(call, "%s  %s\n", heading, builtin_describe(plan, model, call->arena));
        heading = "";
    }
}

static bool agree(void *context, const struct builtin_plan *plan, struct builtin_wish *wish,
                  bool *again, struct error *err)
{
    const struct invocation *call = ((struct getting *)context)->call;
    *again = false;
    remark(call, "%s\n", plan->summary);
    if (option(call, "yes"))
        return true;
    if (plan->model != NULL && wish->name == NULL)
        list_other_models(call, plan);
    if (can_ask(call)) {
        if (says_yes(call, "Download now?"))
            return true;
        return fail(err, ERR_CANCELLED, "Stopped. To do it later: airlock model get");
    }
    if (plan->optional)
        remark(call, "Airlock works without that. To get it too, add --yes.\n");
    return fail_with(err, ERR_USAGE, "Nothing was downloaded. To agree, add --yes.", "%s",
                     call->json ? plan->summary : "");
}

static bool show_progress(void *gauge, const struct builtin_step *step, uint64_t done)
{
    gauge_show(gauge, step->name, done, step->bytes);
    return true;
}

static bool install(void *context, const struct builtin_plan *plan, enum builtin_part part,
                    struct error *err)
{
    struct getting *getting = context;
    struct gauge gauge = { .call = getting->call };
    bool ok = builtin_install(plan, part, show_progress, &gauge, err);
    gauge_end(&gauge);
    if (plan->step_count > 0)
        getting->downloaded = true;
    return ok;
}

static void tell_failure(const struct invocation *call, const struct error *why)
{
    remark(call, "%s\n", why->message);
    if (why->detail[0] != '\0')
        remark(call, "(%s)\n", escape_line(why->detail, call->arena));
}

static void setback(void *context, const struct error *why, const char *outcome)
{
    const struct invocation *call = ((struct getting *)context)->call;
    tell_failure(call, why);
    remark(call, "%s\n", outcome);
}

/* --yes agreed to one model, so a script never gets a weaker one unawares. */
static bool offer_next(void *context, const struct builtin_plan *plan,
                       const struct catalogue_entry *next, struct error *why)
{
    struct invocation *call = ((struct getting *)context)->call;
    if (next != NULL && can_ask(call) && !option(call, "yes")) {
        tell_failure(call, why);
        remark(call, "The next model is %s.\n", builtin_describe(plan, next, call->arena));
        if (says_yes(call, "Try that one?"))
            return true;
    }
    remark(call, "%s could not be downloaded. Instead, you can use\n", plan->model->name);
    if (next != NULL) {
        remark(call, "  the next model:       airlock model get --name '%s'\n", next->name);
        call->result = json_pack("{ss}", "next_model", next->name);
    }
    remark(call, "  a file that you have: airlock model get --file GGUF\n"
                 "  a model server:       airlock init --help\n");
    return false;
}

/* All is installed by now, so a model that does not answer is told of, and is no failure. */
static void time_an_answer(struct invocation *call, const char *side)
{
    double seconds;
    struct error why;
    remark(call, "Trying the model...\n");
    if (!trial_answer(side, &seconds, call->arena, &why)) {
        tell_failure(call, &why);
        return;
    }
    json_object_set_new(call->result, "answer_seconds", json_real(seconds));
    say(call, "An answer takes %s here.\n", speed_words(seconds, call->arena));
}

static bool get(struct invocation *call, struct error *err)
{
    struct builtin_wish wish = { .file = option(call, "file"),
                                 .name = option(call, "name"),
                                 .engine = option(call, "engine") != NULL,
                                 .embedder = option(call, "embedder") != NULL };
    if (wish.file != NULL && wish.name != NULL)
        return wrong_usage(call, err, "Give --file or --name, not both.");
    bool names_a_model = wish.file != NULL || wish.name != NULL;
    wish.no_model = !names_a_model && (wish.engine || wish.embedder);
    struct getting getting = { .call = call };
    struct builtin_guide guide = { agree, install, setback, offer_next, &getting };
    struct settings settings;
    if (!builtin_set_up(wish, &guide, call->arena, err) || !show(call, err))
        return false;
    if (!settings_load(&settings, call->arena, err))
        return false;
    /* A script that only names a file is not held up. */
    if (!builtin_ready(&settings) || !(getting.downloaded || can_ask(call)))
        return true;
    if (settings_model_url(&settings, "local")[0] == '\0')
        time_an_answer(call, "local");
    else if (settings_model_url(&settings, "web")[0] == '\0')
        time_an_answer(call, "web");
    return true;
}

static bool has_options(const struct invocation *call)
{
    for (size_t i = 0; i < OPTIONS_MAX; i++)
        if (call->options[i].count > 0)
            return true;
    return false;
}

bool model_command(struct invocation *call, struct error *err)
{
    if (call->arg_count == 0 && !has_options(call))
        return show(call, err);
    if (call->arg_count == 0 || strcmp(call->args[0], "get") != 0)
        return wrong_usage(call, err, "To set up the built-in model, use: airlock model get");
    return get(call, err);
}
