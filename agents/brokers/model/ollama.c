/* What only Ollama's own API tells: where a model runs, what it can do, and its context. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/brokers/model/model.h"
#include "base/clock.h"

/* For a model that has no settings of its own. */
#define USUAL_TEMPERATURE 0.7
#define USUAL_TOP_P 0.9
enum { LOADING_NOTICED_MS = 300 };

bool ollama_is_remote(const json_t *tags, const char *name)
{
    if (name_is_cloud(name))
        return true;
    const json_t *entry = probe_entry_named(tags, "name", name);
    if (entry == NULL)
        entry = probe_entry_named(tags, "model", name);
    const char *host = json_text_at(entry, "remote_host");
    const char *remote_name = json_text_at(entry, "remote_model");
    return host[0] != '\0' || remote_name[0] != '\0';
}

/* From this version on, the suffix makes Ollama itself refuse an alias of a cloud model. */
void ollama_keep_local(struct model *model)
{
    if (!model_must_be_at_home(model) || model->name[0] == '\0' ||
        slice_ends(slice_of(model->name), ":local"))
        return;
    json_t *about = probe_json(model, "/api/version", NULL);
    if (strverscmp(json_text_at(about, "version"), "0.17.6") >= 0)
        model->name = arena_printf(&model->arena, "%s:local", model->name);
    json_decref(about);
}

static const char *request_naming(struct model *model)
{
    json_t *request = json_pack("{ss}", "model", model->name);
    char *body = json_dumps(request, JSON_COMPACT);
    if (body == NULL)
        out_of_memory();
    const char *copy = arena_strdup(&model->arena, body);
    free(body);
    json_decref(request);
    return copy;
}

/* `parameters` has a line for each of the model's settings: a name, spaces and a value. */
static double parameter_or(const char *parameters, const char *name, double usual)
{
    struct slice rest = slice_of(parameters);
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        if (!slice_starts(line, name))
            continue;
        const char *start = line.ptr + strlen(name);
        char *end;
        double value = strtod(start, &end);
        if (end != start && isfinite(value))
            return value;
    }
    return usual;
}

/* A version that is too old to list capabilities says nothing of tools. */
static bool lacks_tools(const json_t *capabilities)
{
    for (size_t i = 0; i < json_array_size(capabilities); i++) {
        const char *capability = json_string_value(json_array_get(capabilities, i));
        if (capability != NULL && strcmp(capability, "tools") == 0)
            return false;
    }
    return json_array_size(capabilities) > 0;
}

static void ask_about_model(struct model *model)
{
    json_t *about = probe_json(model, "/api/show", request_naming(model));
    model->lacks_tools = lacks_tools(json_object_get(about, "capabilities"));
    const char *parameters = json_text_at(about, "parameters");
    model->temperature = parameter_or(parameters, "temperature ", USUAL_TEMPERATURE);
    model->top_p = parameter_or(parameters, "top_p ", USUAL_TOP_P);
    const json_t *facts = json_object_get(about, "model_info");
    model->parameters = json_integer_value(json_object_get(facts, "general.parameter_count"));
    if (model->runs_in_cloud) { /* there a model has all the context that it was made for */
        const char *family = json_text_at(facts, "general.architecture");
        probe_note_context(model, facts, arena_printf(&model->arena, "%s.context_length", family));
    }
    json_decref(about);
}

struct loading {
    struct model *model;
    int64_t started_ms;
};

static bool tell_of_loading(struct http_reply *reply, void *context)
{
    (void)reply;
    const struct loading *loading = context;
    if (clock_ms() - loading->started_ms >= LOADING_NOTICED_MS)
        send_progress(loading->model, PB__PROGRESS__STATE__MODEL_LOADING);
    return true;
}

/* A request with no prompt only loads the model. If that fails, so will the first completion,
 * which then says why. */
static bool load_model(struct model *model, struct error *err)
{
    struct loading loading = { model, clock_ms() };
    struct http_request request = probe_request(model, "/api/generate", request_naming(model));
    request.deadline_ms = loading.started_ms + model->wait_ms;
    request.watch = tell_of_loading;
    request.context = &loading;
    struct http_reply reply = server_send(model, request, &model->arena);
    buf_free(&reply.body);
    if (reply.outcome == HTTP_LATE)
        return fail(err, ERR_MODEL_LOADING,
                    "Ollama did not load the model within model.wait_seconds. Retry, raise that "
                    "setting, or choose a smaller model.");
    return true;
}

/* Ollama tells the context only of a model that is loaded, and unloads it after five idle minutes.
 * Another program may also have loaded it with a context that our requests will not get. So we
 * always load it ourselves, which takes no time if it is ready. */
bool ollama_meet_model(struct model *model, struct error *err)
{
    const char *listed_name = model->name;
    ollama_keep_local(model);
    ask_about_model(model);
    if (model->info.context_tokens != 0 || model->runs_in_cloud)
        return true;
    if (!load_model(model, err))
        return false;
    json_t *running = probe_json(model, "/api/ps", NULL);
    const json_t *entry =
        probe_entry_named(json_object_get(running, "models"), "name", listed_name);
    probe_note_context(model, entry, "context_length");
    json_decref(running);
    return true;
}

void ollama_ask_cloud_switch(struct model *model)
{
    if (!model_is_on_ollama(model))
        return;
    json_t *status = probe_json(model, "/api/status", NULL);
    const json_t *disabled = json_object_get(json_object_get(status, "cloud"), "disabled");
    if (json_is_true(disabled))
        model->info.cloud = PB__MODEL_INFO__CLOUD__CLOUD_OFF;
    else if (json_is_false(disabled))
        model->info.cloud = PB__MODEL_INFO__CLOUD__CLOUD_ON;
    json_decref(status);
}
