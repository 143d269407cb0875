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

/* The server's root is its URL without /v1. */
struct http_request probe_request(struct model *model, const char *path, const char *post)
{
    struct slice root = slice_of(model->url);
    if (slice_ends(root, "/v1"))
        root.len -= strlen("/v1");
    return (struct http_request){
        .url = arena_printf(&model->arena, "%.*s%s", (int)root.len, root.ptr, path),
        .post = post,
        .body_max = PROBE_BODY_MAX,
        .deadline_ms = clock_ms() + PROBE_MS,
    };
}

/* This list is beside chat/completions, whatever the URL ends in. */
static struct http_reply ask_for_models(struct model *model)
{
    struct http_request request = probe_request(model, "", NULL);
    request.url = arena_printf(&model->arena, "%s/models", model->url);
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

json_t *probe_json(struct model *model, const char *path, const char *post)
{
    struct http_reply reply = server_send(model, probe_request(model, path, post), &model->arena);
    return json_of(&reply);
}

void probe_note_context(struct model *model, const json_t *object, const char *key)
{
    json_int_t tokens = json_integer_value(json_object_get(object, key));
    if (tokens < CONTEXT_MIN)
        return;
    model->tells_context = true;
    if (model->info.context_tokens == 0)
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

const json_t *probe_entry_named(const json_t *list, const char *key, const char *name)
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

static bool is_llama_server(const struct model *model)
{
    return model->info.server == PB__MODEL_INFO__SERVER__LLAMA_SERVER;
}

static void list_models(struct model *model, const json_t *offered, const json_t *tags)
{
    Pb__ModelInfo *info = &model->info;
    for (size_t i = 0; i < json_array_size(offered) && i < MODELS_MAX; i++) {
        const json_t *entry = json_array_get(offered, i);
        const char *name = json_text_at(entry, "id");
        if (name[0] == '\0' || strlen(name) > NAME_MAX_BYTES)
            continue;
        if (model_must_be_at_home(model) && ollama_is_remote(tags, name))
            continue;
        ARENA_PUSH(&model->arena, info->models, info->n_models, arena_strdup(&model->arena, name));
    }
    if (model->name[0] == '\0' && info->n_models == 1)
        model->name = info->models[0];
}

static void ask_llama_server(struct model *model)
{
    const char *name = http_escape(model->name, &model->arena);
    json_t *props = probe_json(model, arena_printf(&model->arena, "/props?model=%s", name), NULL);
    probe_note_context(model, json_object_get(props, "default_generation_settings"), "n_ctx");
    /* The chat template must both show the tools and hold the model's calls. */
    const json_t *template_can = json_object_get(props, "chat_template_caps");
    model->lacks_tools = json_is_false(json_object_get(template_can, "supports_tools")) ||
                         json_is_false(json_object_get(template_can, "supports_tool_calls"));
    json_decref(props);
}

static void ask_lm_studio(struct model *model)
{
    json_t *listing = probe_json(model, "/api/v1/models", NULL);
    if (json_is_array(json_object_get(listing, "models")))
        model->info.server = PB__MODEL_INFO__SERVER__LM_STUDIO;
    const json_t *entry = probe_entry_named(json_object_get(listing, "models"), "key", model->name);
    const json_t *loaded = json_array_get(json_object_get(entry, "loaded_instances"), 0);
    probe_note_context(model, json_object_get(loaded, "config"), "context_length");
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
        *reply = ask_for_models(model);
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
    *reply = ask_for_models(model);
    if (is_down(reply))
        return complaint_unreachable(model, reply, err);
    return true;
}

/* Takes the model's context and size from the server's list of models, if they are there. */
static void note_sizes(struct model *model, const json_t *offered)
{
    const json_t *entry = probe_entry_named(offered, "id", model->name);
    probe_note_context(model, entry, "max_model_len");
    probe_note_context(model, entry, "context_length");
    if (is_llama_server(model) && json_array_size(offered) == 1)
        entry = json_array_get(offered, 0); /* with one model, it ignores the name */
    const json_t *meta = json_object_get(entry, "meta");
    model->parameters = json_integer_value(json_object_get(meta, "n_params"));
}

static Pb__ModelInfo__Server kind_of(const struct model *model, const json_t *offered,
                                     const json_t *tags)
{
    const json_t *first = json_array_get(offered, 0);
    const char *owner = json_text_at(first, "owned_by");
    if (model->socket_file != NULL || strcmp(owner, "llamacpp") == 0)
        return PB__MODEL_INFO__SERVER__LLAMA_SERVER; /* which imitates Ollama's tags */
    if (json_is_array(tags) || strcmp(owner, "library") == 0)
        return PB__MODEL_INFO__SERVER__OLLAMA;
    if (json_object_get(first, "max_model_len") != NULL)
        return PB__MODEL_INFO__SERVER__VLLM;
    return PB__MODEL_INFO__SERVER__OTHER;
}

static bool read_listings(struct model *model, const json_t *offered, bool answers,
                          struct error *err)
{
    /* The local side asks even a slow server, since the answer may forbid the model. */
    bool worth_asking = answers || model_must_be_at_home(model);
    json_t *listing = NULL;
    if (model->socket_file == NULL && worth_asking)
        listing = probe_json(model, "/api/tags", NULL);
    const json_t *tags = json_object_get(listing, "models");
    list_models(model, offered, tags);

    model->info.server = kind_of(model, offered, tags);
    model->runs_in_cloud = ollama_is_remote(tags, model->name);
    json_decref(listing);

    note_sizes(model, offered);
    if (model->runs_in_cloud && model_must_be_at_home(model))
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
    if (reply.status != 200)
        model->refused_key = complaint_is_about_key(reply.status, buf_slice(&reply.body));
    json_t *listing = json_of(&reply);
    bool ok = read_listings(model, json_object_get(listing, "data"), *answers, err);
    json_decref(listing);
    return ok;
}

bool probe_listing(struct model *model, struct error *err)
{
    bool answers;
    return identify(model, &answers, err);
}

bool probe_embedder(struct model *model, struct error *err)
{
    if (model->socket_file != NULL)
        return true; /* its cell has no network */
    if (!probe_listing(model, err))
        return false;
    if (model_is_on_ollama(model))
        ollama_keep_local(model);
    return true;
}

static void settle_context(struct model *model)
{
    Pb__ModelInfo *info = &model->info;
    info->context_guessed = info->context_tokens == 0;
    if (info->context_guessed)
        info->context_tokens = model_is_on_ollama(model) ? CONTEXT_OLLAMA : CONTEXT_OTHER;
    if (model_seems_hosted(model) || model->runs_in_cloud)
        model->wanted[FIELD_THOUGHT_ROOM] =
            !model->tells_context || info->context_tokens >= CONTEXT_ROOMY;
}

static void settle_tools(struct model *model)
{
    if (strcmp(model->tools, "auto") != 0) {
        model->info.without_tools = strcmp(model->tools, "off") == 0;
        return;
    }
    model->info.small_model = model->parameters > 0 && model->parameters < PARAMETERS_FOR_TOOLS;
    model->info.without_tools = model->lacks_tools || model->info.small_model;
}

bool probe_server(struct model *model, struct error *err)
{
    bool answers;
    if (!identify(model, &answers, err))
        return false;
    if (model_is_on_ollama(model)) {
        if (!ollama_meet_model(model, err))
            return false;
    } else if (answers) {
        if (is_llama_server(model) || model->info.context_tokens == 0)
            ask_llama_server(model);
        if (model_seems_hosted(model))
            ask_lm_studio(model);
    }
    settle_context(model);
    settle_tools(model);
    return true;
}
