#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "agents/brokers/confine.h"
#include "agents/brokers/dialer.h"
#include "agents/brokers/model/model.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/stage_settings.h"
#include "schemas/codec.h"

#define KEY_START "Authorization: Bearer "
enum { CHECK_WAIT_MS = 5000 };
enum { QUESTION_WAIT_MS = 10000 }; /* after that, a search by words is the better answer */

/* Wider than Ollama's own rule, which also allows spaces of any kind around the tag. */
bool name_is_cloud(const char *name)
{
    const char *tag = strrchr(name, ':');
    return tag != NULL && strchr(tag, '/') == NULL && strcasestr(tag, "cloud") != NULL;
}

static bool take_url(struct model *model, const char *url, struct error *err)
{
    struct slice base = slice_of(url);
    if (slice_ends(base, "/"))
        base.len--;
    model->url = arena_text(&model->arena, base);
    bool is_http = slice_starts(base, "http://") || slice_starts(base, "https://");
    bool is_plain = strpbrk(url, "?# ") == NULL;
    if (is_http && is_plain && target_parse(&model->target, url, &model->arena, err))
        return true;
    return fail(err, ERR_USAGE,
                "A model server's address looks like http://localhost:11434/v1, with no password "
                "or query in it. Correct it; a key has a setting of its own.");
}

static bool check_house(struct model *model, struct error *err)
{
    struct networks networks;
    if (!model_must_be_at_home(model))
        return true;
    if (name_is_cloud(model->name))
        return fail_with(err, ERR_POLICY,
                         "Blocked: that is an Ollama cloud model, so your files would leave the "
                         "house. Choose a model that runs at home.",
                         "%s", model->name);
    if (!networks_find(&networks, &model->arena, err))
        return false;
    if (target_within(&model->target, networks, REACH_MACHINE, REACH_HOUSE))
        return true;
    return fail_with(err, ERR_POLICY,
                     "Blocked: that model server is outside the house, so your files would leave "
                     "it. Set local.model_url to one on this computer or your home network.",
                     "%s", model->target.host);
}

static bool find_same(const struct target *ours, const char *other_url, bool *same,
                      struct arena *arena, struct error *err)
{
    struct target other;
    struct networks networks;
    *same = false;
    if (!target_parse(&other, other_url, arena, err) || other.port != ours->port)
        return true;
    if (!networks_find(&networks, arena, err))
        return false;
    target_resolve(&other);
    *same = target_same_server(ours, &other, networks);
    return true;
}

static bool refuse_sharing(struct error *err)
{
    return fail(err, ERR_POLICY,
                "Blocked: both sides would use one model server, whose cache can carry secrets to "
                "the web side. Give the web side another with --web-model-url, or accept that "
                "with --shared-model (the setting model.shared).");
}

bool servers_differ(const char *url, const char *other_url, struct arena *arena, struct error *err)
{
    struct target target;
    bool same;
    if (!target_parse(&target, url, arena, err))
        return true; /* the built-in model, or an address that --check refuses */
    target_resolve(&target);
    if (!find_same(&target, other_url, &same, arena, err))
        return false;
    if (same)
        return refuse_sharing(err);
    return true;
}

static bool make_salt(const char *path, struct buf *salt, struct error *err)
{
    uint8_t bytes[SALT_CHARS / 2];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes)
        return fail_errno(err, ERR_FAILED, "No random numbers were to be had. Try again.", "salt");
    buf_truncate(salt, 0);
    for (size_t i = 0; i < sizeof bytes; i++)
        buf_printf(salt, "%02x", bytes[i]);
    if (!folder_make(path_in(PLACE_STATE, "secrets"), err))
        return false;
    return file_replace(path, buf_slice(salt), err);
}

static bool load_salt(struct model *model, struct error *err)
{
    const char *path = path_in(
        PLACE_STATE, arena_printf(&model->arena, "secrets/%s.cache_salt", side_name(model->side)));
    struct buf salt = { 0 };
    bool ok = file_read(path, SALT_CHARS, &salt, err);
    if (!ok || strspn(buf_text(&salt), "0123456789abcdef") != SALT_CHARS)
        ok = make_salt(path, &salt, err); /* there is none yet, or it is damaged */
    if (ok)
        memcpy(model->salt, buf_text(&salt), SALT_CHARS);
    buf_free(&salt);
    return ok;
}

static bool load_own_key(struct model *model, struct error *err)
{
    const char *setting = arena_printf(&model->arena, "%s.model_key", side_name(model->side));
    return http_secret_header(setting, KEY_START, &model->key_header, err);
}

static bool load_secrets(struct model *model, const struct settings *settings, struct error *err)
{
    const char *other_side = "web";
    if (model->side == PB__SIDE__WEB)
        other_side = "local";
    const char *other_url = settings_model_url(settings, other_side);
    bool shared;
    if (!find_same(&model->target, other_url, &shared, &model->arena, err))
        return false;
    if (!load_own_key(model, err))
        return false;
    if (!shared)
        return true;
    if (!settings_on(settings, "model.shared"))
        return refuse_sharing(err);
    if (!load_salt(model, err))
        return false;
    if (model->key_header != NULL)
        return true;
    /* It is one server, so the local side's key serves both. */
    return http_secret_header("local.model_key", KEY_START, &model->key_header, err);
}

static bool confine(const struct model *model, struct error *err)
{
    if (!dialer_start(&model->target, model->socket_file, err))
        return false;
    return broker_confine(SOCKETS_NONE, err);
}

static bool use_built_in(struct model *model, struct error *err)
{
    const char *folder = llama_folder(model->job, getppid());
    model->url = "http://localhost/v1";
    model->name = "";
    model->socket_file = arena_printf(&model->arena, "%s/" LLAMA_SOCKET, folder);
    model->server_watch = llama_watch(folder);
    return confine(model, err);
}

static bool name_not_found(const struct model *model, struct error *err)
{
    return fail_with(err, ERR_MODEL_DOWN,
                     "The model server's name was not found. Check its address in the settings, "
                     "and that it is switched on.",
                     "%s", model->target.host);
}

static bool use_server(struct model *model, const char *url, const struct settings *settings,
                       struct error *err)
{
    if (!take_url(model, url, err))
        return false;
    if (!target_resolve(&model->target))
        return name_not_found(model, err);
    if (!check_house(model, err))
        return false;
    if (!load_secrets(model, settings, err))
        return false;
    return confine(model, err);
}

bool server_from_settings(struct model *model, struct error *err)
{
    struct settings settings;
    if (!settings_in_force(&settings, &model->arena, err))
        return false;
    model->wait_ms = 1000 * settings_number(&settings, "model.wait_seconds");
    model->info.context_tokens = (uint32_t)settings_number(&settings, "model.context");
    model->tools = settings_text(&settings, "model.tools");
    const char *url = settings_model_url(&settings, side_name(model->side));
    if (url[0] == '\0' && settings_text(&settings, "model.file")[0] == '\0')
        return fail(err, ERR_SETTINGS, "No model is set up. Run: airlock init");
    if (url[0] == '\0')
        return use_built_in(model, err);
    long web_context = settings_number(&settings, "web.model_context");
    if (model->side == PB__SIDE__WEB && web_context > 0)
        model->info.context_tokens = (uint32_t)web_context;
    model->name = settings_text(&settings, "web.model");
    if (model->side != PB__SIDE__WEB || model->name[0] == '\0')
        model->name = settings_text(&settings, "local.model");
    return use_server(model, url, &settings, err);
}

bool embedder_from_settings(struct model *model, struct error *err)
{
    struct settings settings;
    if (!settings_in_force(&settings, &model->arena, err))
        return false;
    if (embedder_name(&settings, &model->arena)[0] == '\0')
        return fail(err, ERR_SETTINGS, "No embedder is set up. Run: airlock model get");
    model->wait_ms = 1000 * settings_number(&settings, "model.wait_seconds");
    if (model->job == LLAMA_QUESTIONS && model->wait_ms > QUESTION_WAIT_MS)
        model->wait_ms = QUESTION_WAIT_MS;
    if (settings_text(&settings, "model.embedding_file")[0] != '\0')
        return use_built_in(model, err);
    model->name = settings_text(&settings, "local.embedding_model");
    return use_server(model, settings_model_url(&settings, "local"), &settings, err);
}

/* Hosted servers have versions of their own, such as /v1beta/openai. */
static bool names_a_version(const char *path)
{
    for (const char *at = strstr(path, "/v"); at != NULL; at = strstr(at + 1, "/v"))
        if (isdigit((uint8_t)at[strlen("/v")]))
            return true;
    return false;
}

/* The local side needs /v1 itself, since the check for cloud models asks beside it. */
static bool check_path(const struct model *model, struct error *err)
{
    struct slice url = slice_of(model->url);
    if (slice_ends(url, "/chat/completions"))
        return fail_with(err, ERR_USAGE,
                         "A model server's address stops before /chat/completions. Leave that out.",
                         "%s", model->url);
    if (slice_ends(url, "/v1"))
        return true;
    if (!model_must_be_at_home(model) && names_a_version(model->target.path))
        return true;
    return fail_with(err, ERR_USAGE, "A model server's address ends in /v1. Add that.", "%s",
                     model->url);
}

bool server_check(struct model *model, const char *url, const char *name, struct error *err)
{
    if (url[0] == '\0')
        return true;
    model->name = name;
    model->wait_ms = CHECK_WAIT_MS;
    if (!take_url(model, url, err))
        return false;
    if (!check_path(model, err))
        return false;
    if (!model_must_be_at_home(model))
        return true;
    bool found = target_resolve(&model->target);
    if (!check_house(model, err))
        return false;
    if (!confine(model, err))
        return false;
    /* The server may be switched off just now, so only a refusal by policy counts against it. */
    if (!found || probe_listing(model, err))
        return true;
    return err->code != ERR_POLICY;
}

bool server_list(struct model *model, const char *url, struct error *err)
{
    model->name = "";
    if (!take_url(model, url, err))
        return false;
    if (!check_path(model, err))
        return false;
    bool found = target_resolve(&model->target);
    if (!check_house(model, err))
        return false;
    if (!load_own_key(model, err))
        return false;
    if (!confine(model, err))
        return false;
    if (!found)
        return name_not_found(model, err);
    if (!probe_listing(model, err))
        return false;
    if (model->refused_key)
        return complaint_explain(model, 401, slice_of(""), err);
    return true;
}

struct http_reply server_send(const struct model *model, struct http_request request,
                              struct arena *arena)
{
    request.target = &model->target;
    request.headers[0] = model->key_header;
    request.headers[1] = request.post != NULL ? "Content-Type: application/json" : NULL;
    request.unix_socket = model->socket_file != NULL;
    return http_send(&request, arena);
}
