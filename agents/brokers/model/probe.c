/* Each server tells of itself in its own way, or not at all. Any answer may be missing or junk. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "agents/brokers/model/model.h"
#include "base/clock.h"

#define PROBE_BODY_MAX (8 * MIB)
enum { PROBE_MS = 4000, LOADING_POLL_MS = 100, MODELS_MAX = 1000, NAME_MAX_BYTES = 256 };
enum { CONTEXT_MIN = 256, CONTEXT_MAX = 2000000, CONTEXT_OLLAMA = 4096, CONTEXT_OTHER = 8192 };
/* A smaller model answers better from what code finds for it than from tools of its own choice. */
#define PARAMETERS_FOR_TOOLS 2500000000LL

/* `path` starts at the server's root, which is its URL without /v1. `post` is NULL for a GET. */
static struct http_reply ask(struct model *model, const char *path, const char *post)
{
    struct slice root = slice_of(model->url);
    if (slice_ends(root, "/v1"))
        root.len -= strlen("/v1");
    struct http_request request = {
        .url = arena_printf(&model->arena, "%.*s%s", (int)root.len, root.ptr, path),
        .post = post,
        .body_max = PROBE_BODY_MAX,
        .deadline_ms = clock_ms() + PROBE_MS,
    };
    return server_send(model, request, &model->arena);
}

static json_t *json_of(struct http_reply *reply)
{
    json_t *value = NULL;
    if (reply->status == 200)
        value = json_from_server(buf_slice(&reply->body));
    buf_free(&reply->body);
    return value;
}

static json_t *ask_json(struct model *model, const char *path)
{
    struct http_reply reply = ask(model, path, NULL);
    return json_of(&reply);
}

/* The first believable size of the model's context is the one that we keep. */
static void note_context(struct model *model, const json_t *object, const char *key)
{
    json_int_t tokens = json_integer_value(json_object_get(object, key));
    if (model->info.context_tokens == 0 && tokens >= CONTEXT_MIN)
        model->info.context_tokens = (uint32_t)MIN(tokens, CONTEXT_MAX);
}

/* Ollama ignores case, and lets a name leave out its registry and the tag "latest". */
static struct slice short_name(const char *name)
{
    static const char *const starts[] = { "https://", "http://", "registry.ollama.ai/",
                                          "library/" };
    struct slice rest = slice_of(name);
    for (size_t i = 0; i < COUNT(starts); i++)
        if (strncasecmp(rest.ptr, starts[i], strlen(starts[i])) == 0)
            rest = slice_skip(rest, strlen(starts[i]));
    const char *tag = strrchr(rest.ptr, ':');
    if (tag != NULL && strcasecmp(tag, ":latest") == 0)
        rest.len = (size_t)(tag - rest.ptr);
    return rest;
}

static const json_t *entry_named(const json_t *list, const char *key, const char *name)
{
    struct slice wanted = short_name(name);
    if (wanted.len == 0)
        return NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        struct slice listed = short_name(json_text_at(entry, key));
        if (listed.len == wanted.len && strncasecmp(listed.ptr, wanted.ptr, wanted.len) == 0)
            return entry;
    }
    return NULL;
}

/* Whether Ollama would pass this model's work on to its cloud. */
static bool is_remote(const json_t *tags, const char *name)
{
    if (name_is_cloud(name))
        return true;
    const json_t *entry = entry_named(tags, "name", name);
    if (entry == NULL)
        entry = entry_named(tags, "model", name);
    const char *host = json_text_at(entry, "remote_host");
    const char *remote_name = json_text_at(entry, "remote_model");
    return host[0] != '\0' || remote_name[0] != '\0';
}

static void list_models(struct model *model, const json_t *offered, const json_t *tags)
{
    Pb__ModelInfo *info = &model->info;
    for (size_t i = 0; i < json_array_size(offered) && i < MODELS_MAX; i++) {
        const json_t *entry = json_array_get(offered, i);
        const char *name = json_text_at(entry, "id");
        if (strcmp(json_text_at(entry, "owned_by"), "library") == 0)
            model->ollama = true;
        if (name[0] == '\0' || strlen(name) > NAME_MAX_BYTES)
            continue;
        if (model_must_be_at_home(model) && is_remote(tags, name))
            continue;
        ARENA_PUSH(&model->arena, info->models, info->n_models, arena_strdup(&model->arena, name));
    }
    if (model->name[0] == '\0' && info->n_models == 1)
        model->name = info->models[0];
}

/* From this version on, the suffix makes Ollama itself refuse an alias of a cloud model. */
static void keep_ollama_local(struct model *model)
{
    if (!model_must_be_at_home(model) || model->name[0] == '\0' ||
        slice_ends(slice_of(model->name), ":local"))
        return;
    json_t *about = ask_json(model, "/api/version");
    if (strverscmp(json_text_at(about, "version"), "0.17.6") >= 0)
        model->name = arena_printf(&model->arena, "%s:local", model->name);
    json_decref(about);
}

/* This does not load the model. A version that is too old to list capabilities says nothing. */
static void ask_ollama_for_tools(struct model *model)
{
    json_t *request = json_pack("{ss}", "model", model->name);
    char *body = json_dumps(request, JSON_COMPACT);
    if (body == NULL)
        out_of_memory();
    struct http_reply reply = ask(model, "/api/show", body);
    free(body);
    json_decref(request);

    json_t *about = json_of(&reply);
    const json_t *capabilities = json_object_get(about, "capabilities");
    model->lacks_tools = json_array_size(capabilities) > 0;
    for (size_t i = 0; i < json_array_size(capabilities); i++) {
        const char *capability = json_string_value(json_array_get(capabilities, i));
        if (capability != NULL && strcmp(capability, "tools") == 0)
            model->lacks_tools = false;
    }
    const json_t *facts = json_object_get(about, "model_info");
    model->parameters = json_integer_value(json_object_get(facts, "general.parameter_count"));
    json_decref(about);
}

static void ask_ollama(struct model *model)
{
    json_t *running = ask_json(model, "/api/ps");
    note_context(model, entry_named(json_object_get(running, "models"), "name", model->name),
                 "context_length");
    json_decref(running);
    keep_ollama_local(model);
}

static void ask_llama_server(struct model *model)
{
    const char *name = http_escape(model->name, &model->arena);
    json_t *props = ask_json(model, arena_printf(&model->arena, "/props?model=%s", name));
    note_context(model, json_object_get(props, "default_generation_settings"), "n_ctx");
    /* The chat template must both show the tools and hold the model's calls. */
    const json_t *template_can = json_object_get(props, "chat_template_caps");
    model->lacks_tools = json_is_false(json_object_get(template_can, "supports_tools")) ||
                         json_is_false(json_object_get(template_can, "supports_tool_calls"));
    json_decref(props);
}

static void ask_lm_studio(struct model *model)
{
    json_t *listing = ask_json(model, "/api/v1/models");
    const json_t *entry = entry_named(json_object_get(listing, "models"), "key", model->name);
    const json_t *loaded = json_array_get(json_object_get(entry, "loaded_instances"), 0);
    note_context(model, json_object_get(loaded, "config"), "context_length");
    json_decref(listing);
}

static bool is_down(const struct http_reply *reply)
{
    return reply->outcome == HTTP_UNREACHABLE || reply->outcome == HTTP_BAD_TLS;
}

static bool await_built_in(struct model *model, struct http_reply *reply, struct error *err)
{
    int64_t deadline_ms = clock_ms() + model->wait_ms;
    for (;;) {
        *reply = ask(model, "/v1/models", NULL);
        if (reply->status != 0 && reply->status != 503)
            return true;
        buf_free(&reply->body);
        if (clock_ms() >= deadline_ms)
            break;
        send_progress(model, PB__PROGRESS__STATE__MODEL_LOADING);
        clock_sleep(LOADING_POLL_MS);
    }
    if (is_down(reply))
        return complaint_unreachable(model, reply, err);
    return complaint_explain(model, 503, slice_of(""), err);
}

/* Only the built-in model is waited for: it was started for this turn. */
static bool first_contact(struct model *model, struct http_reply *reply, struct error *err)
{
    if (model->socket_file != NULL)
        return await_built_in(model, reply, err);
    *reply = ask(model, "/v1/models", NULL);
    if (is_down(reply))
        return complaint_unreachable(model, reply, err);
    return true;
}

/* Takes the model's context and size from the server's list of models, if they are there. */
static void note_sizes(struct model *model, const json_t *offered)
{
    const json_t *entry = entry_named(offered, "id", model->name);
    note_context(model, entry, "max_model_len");
    note_context(model, entry, "context_length");
    if (model->llama_server && json_array_size(offered) == 1)
        entry = json_array_get(offered, 0); /* with one model, it ignores the name */
    const json_t *meta = json_object_get(entry, "meta");
    model->parameters = json_integer_value(json_object_get(meta, "n_params"));
}

static bool read_listings(struct model *model, const json_t *offered, bool answers,
                          struct error *err)
{
    /* The local side asks even a slow server, since the answer may forbid the model. */
    bool worth_asking = answers || model_must_be_at_home(model);
    json_t *listing = NULL;
    if (model->socket_file == NULL && worth_asking)
        listing = ask_json(model, "/api/tags");
    const json_t *tags = json_object_get(listing, "models");
    list_models(model, offered, tags);

    /* That listing is Ollama's, but llama-server imitates it. */
    const json_t *first = json_array_get(offered, 0);
    model->llama_server = strcmp(json_text_at(first, "owned_by"), "llamacpp") == 0;
    if (json_is_array(tags) && !model->llama_server)
        model->ollama = true;
    bool leaves_house = model_must_be_at_home(model) && is_remote(tags, model->name);
    json_decref(listing);

    note_sizes(model, offered);
    if (leaves_house)
        return fail_with(err, ERR_POLICY,
                         "Blocked: Ollama sends that model's work to its cloud, so your "
                         "files would leave the house. Choose a model that runs at home.",
                         "%s", model->name);
    return true;
}

/* `answers` is false for a server that is too slow to be asked any more. */
static bool identify(struct model *model, bool *answers, struct error *err)
{
    struct http_reply reply;
    if (!first_contact(model, &reply, err))
        return false;
    *answers = reply.outcome != HTTP_LATE;
    json_t *listing = json_of(&reply);
    bool ok = read_listings(model, json_object_get(listing, "data"), *answers, err);
    json_decref(listing);
    return ok;
}

bool probe_embedder(struct model *model, struct error *err)
{
    bool answers;
    if (model->socket_file != NULL)
        return true; /* its cell has no network */
    if (!identify(model, &answers, err))
        return false;
    if (model->ollama)
        keep_ollama_local(model);
    return true;
}

bool probe_server(struct model *model, struct error *err)
{
    bool answers;
    if (!identify(model, &answers, err))
        return false;
    Pb__ModelInfo *info = &model->info;
    if (model->ollama) {
        ask_ollama(model);
    } else if (answers) {
        if (model->llama_server || info->context_tokens == 0)
            ask_llama_server(model);
        if (info->context_tokens == 0)
            ask_lm_studio(model);
    }
    info->context_guessed = info->context_tokens == 0;
    if (info->context_guessed)
        info->context_tokens = model->ollama ? CONTEXT_OLLAMA : CONTEXT_OTHER;
    return true;
}

void probe_tools(struct model *model)
{
    if (strcmp(model->tools, "auto") != 0) {
        model->info.without_tools = strcmp(model->tools, "off") == 0;
        return;
    }
    if (model->ollama)
        ask_ollama_for_tools(model);
    model->info.small_model = model->parameters > 0 && model->parameters < PARAMETERS_FOR_TOOLS;
    model->info.without_tools = model->lacks_tools || model->info.small_model;
}

void probe_cloud_switch(struct model *model)
{
    if (!model->ollama)
        return;
    json_t *status = ask_json(model, "/api/status");
    const json_t *disabled = json_object_get(json_object_get(status, "cloud"), "disabled");
    if (json_is_true(disabled))
        model->info.cloud = PB__MODEL_INFO__CLOUD__CLOUD_OFF;
    else if (json_is_false(disabled))
        model->info.cloud = PB__MODEL_INFO__CLOUD__CLOUD_ON;
    json_decref(status);
}
