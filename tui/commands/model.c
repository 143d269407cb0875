#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tui/gauge.h"
#include "tui/setup/builtin_model.h"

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
    call->result = json_pack("{sb so? so? so? so?}", "ready", ready, "file", json_string(file),
                             "server", json_string(server), "local_url", json_string(local),
                             "web_url", json_string(web));
    say(call, "Local side:  %s\nWeb side:    %s\n", local[0] ? local : "the built-in model",
        web[0] ? web : "the built-in model");
    if (ready)
        say(call, "Built in:    %s\nRun by:      %s\n", file, server);
    else
        say(call, "Built in:    %s. Get it with: airlock model get\n",
            file[0] ? "its file or its server is missing" : "not set up");
    return true;
}

static bool agree(struct invocation *call, const struct builtin_plan *plan, struct error *err)
{
    remark(call, "%s\n", plan->summary);
    if (option(call, "yes"))
        return true;
    if (call->json || !isatty(STDIN_FILENO))
        return fail_with(err, ERR_USAGE, "Nothing was downloaded. To agree, add --yes.", "%s",
                         call->json ? plan->summary : "");
    char answer[16];
    remark(call, "Download now? [y/N] ");
    return (fgets(answer, sizeof answer, stdin) && (answer[0] == 'y' || answer[0] == 'Y')) ||
           fail(err, ERR_CANCELLED, "Nothing was downloaded. To do it later: airlock model get");
}

static bool show_progress(void *gauge, const struct builtin_step *step, uint64_t done)
{
    gauge_show(gauge, step->name, done, step->bytes);
    return true;
}

static bool get(struct invocation *call, struct error *err)
{
    struct builtin_plan plan;
    struct gauge gauge = { .call = call };
    bool ok = builtin_plan(&plan, option(call, "file"), call->arena, err) &&
              (plan.step_count == 0 || agree(call, &plan, err)) &&
              builtin_install(&plan, show_progress, &gauge, err);
    gauge_end(&gauge);
    return ok && show(call, err);
}

static bool run(struct invocation *call, struct error *err)
{
    if (call->arg_count == 0 && !option(call, "file") && !option(call, "yes"))
        return show(call, err);
    if (call->arg_count == 0 || strcmp(call->args[0], "get") != 0)
        return wrong_usage(call, err, "To set up the built-in model, use: airlock model get");
    return get(call, err);
}

const struct command model_command = {
    "model",
    GROUP_SET_UP,
    "[get [--yes] [--file GGUF]]",
    "Show the models in use, or get the built-in one",
    { { "yes", NULL, "Download without asking" }, { "file", "GGUF", "Use a model that you have" } },
    0,
    1,
    run,
};
