#include <unistd.h>

#include "agents/engine/builtin_model.h"
#include "agents/engine/builtin_speed.h"
#include "agents/engine/builtin_trial.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/setup/configure.h"
#include "tui/admin/setup/household.h"
#include "tui/kit/person_keys.h"
#include "tui/kit/program.h"

static bool check_choice(struct invocation *call, struct model_choice choice, struct error *err)
{
    bool local = choice.local_url[0] != '\0';
    bool web = choice.web_url[0] != '\0';
    /* Without --web-model, the web side's server is asked for the model that --model names. */
    bool web_borrows_name = web && choice.web_name[0] == '\0';
    bool needs_name = local || web_borrows_name;
    bool has_name = choice.name[0] != '\0';
    if (needs_name != has_name)
        return wrong_usage(call, err, "A model server needs both --model-url and --model.");
    if (choice.shared && (web || !local))
        return wrong_usage(call, err, "--shared-model goes with --model-url, and no other URL.");
    if (local && !web && !choice.shared)
        return fail(err, ERR_POLICY,
                    "The web side needs a model too. Give it a server of its own with "
                    "--web-model-url. Or add --shared-model, knowing that one server's cache "
                    "lets the two sides signal to each other.");
    return true;
}

static bool has_person(const struct invocation *call)
{
    return !call->json && isatty(STDIN_FILENO);
}

/* `choice` is one more option for `model get`, or NULL. */
static bool get_model(const struct invocation *call, const char *choice, struct error *err)
{
    const char *words[5] = { "model", "get" };
    size_t count = 2;
    if (option(call, "yes")) {
        words[count] = "--yes";
        count++;
    }
    words[count] = choice;
    struct invocation get = { .arena = call->arena, .client = call->client, .json = call->json };
    bool ok = command_run(&get, words, err);
    json_decref(get.result);
    return ok;
}

/* Neither of these stops set-up: the server may be switched off just now, and a search by words
 * needs no embedder. */
static void advise_on_server(const struct invocation *call, const struct settings *settings)
{
    struct error why;
    bool has_embedder = builtin_has_embedder(settings);
    if (!has_embedder && option(call, "yes")) {
        has_embedder = get_model(call, "--embedder", &why);
        if (!has_embedder)
            remark(call, "%s\n", why.message);
    }
    if (!has_embedder)
        remark(call, BUILTIN_WORDS_ONLY " " BUILTIN_EMBEDDER_CURE "\n");
    if (!has_person(call) || !option(call, "model-url"))
        return;
    double seconds;
    remark(call, "Trying the model...\n");
    if (trial_answer("local", &seconds, call->arena, &why))
        remark(call, "An answer takes %s here.\n", speed_words(seconds, call->arena));
    else
        remark(call, "%s\n", why.message);
}

static bool offer_builtin(struct invocation *call, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, call->arena, err))
        return false;
    const char *file = option(call, "model-file");
    if (file != NULL)
        return get_model(call, arena_printf(call->arena, "--file=%s", file), err);
    if (settings_model_url(&settings, "local")[0] != '\0') {
        advise_on_server(call, &settings);
        return true;
    }
    if (settings_text(&settings, "model.file")[0] != '\0')
        return true;
    if (option(call, "yes") || has_person(call))
        return get_model(call, NULL, err);
    remark(call, "There is no model yet. See what it takes, and get it: airlock model get\n");
    return true;
}

static bool add_household(const struct invocation *call, struct error *err)
{
    struct string_list names = option_all(call, "name");
    for (size_t i = 0; i < names.count; i++)
        if (!household_add_names(names.items[i], err))
            return false;
    struct string_list streets = option_all(call, "street");
    for (size_t i = 0; i < streets.count; i++)
        if (!household_add_street(streets.items[i], err))
            return false;
    return true;
}

bool init_command(struct invocation *call, struct error *err)
{
    struct model_choice choice = { option_or_empty(call, "model-url"),
                                   option_or_empty(call, "model"),
                                   option_or_empty(call, "web-model-url"),
                                   option_or_empty(call, "web-model"),
                                   option(call, "shared-model") != NULL };
    struct string_list folders = option_all(call, "folder");
    /* Running it again changes only what it names. */
    bool new_models = choice.local_url[0] || choice.web_url[0] || option(call, "model-file");
    if (!check_choice(call, choice, err))
        return false;
    if (new_models && !configure_models(choice, call->arena, err))
        return false;
    if (folders.count > 0 && !configure_set("local.folders", folders, call->arena, err))
        return false;
    if (!add_household(call, err))
        return false;
    if (!keys_create(err))
        return false;
    if (!offer_builtin(call, err))
        return false;
    call->result =
        json_pack("{so? so?}", "settings", json_string(path_in(PLACE_CONFIG, "airlock.conf")),
                  "state", json_string(path_in(PLACE_STATE, "")));
    say(call, "Airlock is set up. Open it with: airlock\n");
    return true;
}
