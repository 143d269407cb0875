#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "agents/brokers/model/model.h"
#include "base/utf8.h"

#define COMPLAINT_MAX (64 * KIB)

/* The first row that fits decides. A row fits by its status, or by a code that servers give for
 * programs to read. A server's prose is only ever passed on. */
static const struct meaning {
    long status;
    const char *codes; /* with | between */
    enum error_code code;
    const char *message;
} meanings[] = {
    { 401, "invalid_api_key|API_KEY_INVALID", ERR_MODEL,
      "The model server refused the key. Give it again under /settings, or set local.model_key or "
      "web.model_key with: airlock config set" },
    { 402, "insufficient_quota|exceeded_current_quota_error", ERR_MODEL,
      "The account for this model has no credit left. Add credit, or choose another model." },
    { 429, "rate_limit_exceeded|rate_limit_error", ERR_MODEL,
      "The model server has had too many requests (a rate limit). Wait a minute and retry." },
    { 529, "overloaded_error", ERR_MODEL,
      "The model server is overloaded. Try again in a few minutes." },
    { 413, "exceed_context_size_error|context_length_exceeded", ERR_MODEL_CONTEXT,
      "This conversation is too long for the model's context. Start a new one, or give the model "
      "a larger context." },
    { 403, "", ERR_MODEL, /* Ollama then refuses to say what it is, too */
      "The model server refused access. Check the key; Ollama may want localhost or a number in "
      "place of a name in its address." },
    { 404, "model_not_found", ERR_MODEL,
      "The server has no model of that name, or its address is wrong. Check local.model or "
      "web.model, and the address, which usually ends in /v1." },
    { 503, "unavailable_error", ERR_MODEL_LOADING,
      "The model is still loading, or its server is busy. Wait a little and retry." },
    { 502, "", ERR_MODEL_DOWN, "The model server is down behind its proxy. Start it and retry." },
    { 504, "", ERR_MODEL_SLOW, "The model was too slow for its server's proxy. Retry." },
    { 300, "", ERR_MODEL,
      "The model server pointed to another address, which Airlock does not follow. Put the right "
      "one in the settings." },
};

/* Where we know the server, its own cure takes the place of the general sentence. */
enum { TOO_LONG = 413, NO_TOOLS = 1 /* which is no status */ };
#define TOO_LONG_WORDS "This conversation is too long for the model's context. Start a new one, or "
static const struct {
    Pb__ModelInfo__Server server;
    long status;
    const char *message;
} cures[] = {
    { PB__MODEL_INFO__SERVER__OLLAMA, TOO_LONG,
      TOO_LONG_WORDS "start Ollama with a larger OLLAMA_CONTEXT_LENGTH." },
    { PB__MODEL_INFO__SERVER__LLAMA_SERVER, TOO_LONG,
      TOO_LONG_WORDS "start llama-server with a larger -c." },
    { PB__MODEL_INFO__SERVER__VLLM, TOO_LONG,
      TOO_LONG_WORDS "start vLLM with a larger --max-model-len." },
    { PB__MODEL_INFO__SERVER__LM_STUDIO, TOO_LONG,
      TOO_LONG_WORDS "load the model in LM Studio with a larger context length." },
    { PB__MODEL_INFO__SERVER__OLLAMA, NO_TOOLS,
      "This model cannot call tools. Choose one that Ollama's library marks with \"tools\"." },
    { PB__MODEL_INFO__SERVER__LLAMA_SERVER, NO_TOOLS,
      "This model or its server cannot call tools. Start llama-server with --jinja, or choose a "
      "model that can." },
    { PB__MODEL_INFO__SERVER__VLLM, NO_TOOLS,
      "This model or its server cannot call tools. Start vLLM with --enable-auto-tool-choice and "
      "--tool-call-parser, or choose a model that can." },
    { PB__MODEL_INFO__SERVER__OLLAMA, 404,
      "Ollama has no model of that name. Check local.model or web.model, or get the model with: "
      "ollama pull NAME" },
    { PB__MODEL_INFO__SERVER__OTHER, 503,
      "The model server is overloaded, or still loading. Try again in a few minutes." },
};

static const char *sentence_for(const struct model *model, long status, const char *general)
{
    if (model->socket_file != NULL)
        return general; /* the person does not start the built-in one */
    for (size_t i = 0; i < COUNT(cures); i++)
        if (cures[i].server == model->info.server && cures[i].status == status)
            return cures[i].message;
    return general;
}

static bool has_code(const json_t *error, struct slice code)
{
    const json_t *metadata = json_object_get(error, "metadata");
    const json_t *first_detail = json_array_get(json_object_get(error, "details"), 0); /* Gemini */
    const char *given[] = { json_text_at(error, "code"), json_text_at(error, "type"),
                            json_text_at(metadata, "error_type"),
                            json_text_at(first_detail, "reason") };
    for (size_t i = 0; i < COUNT(given); i++)
        if (slice_equal(slice_of(given[i]), code))
            return true;
    return false;
}

static bool fits(const struct meaning *meaning, long status, const json_t *error)
{
    if (status / 100 == 3) /* one row stands for every redirection */
        status = 300;
    if (meaning->status == status)
        return true;
    struct slice rest = slice_of(meaning->codes);
    struct slice code;
    while (slice_split(&rest, '|', &code))
        if (has_code(error, code))
            return true;
    return false;
}

/* NULL if no row fits. */
static const struct meaning *meaning_of(long status, const json_t *error)
{
    for (size_t i = 0; i < COUNT(meanings); i++)
        if (fits(&meanings[i], status, error))
            return &meanings[i];
    return NULL;
}

/* Inside a 200, the status is in the error itself, as a number or as a string. */
static long status_in(const json_t *error)
{
    const json_t *code = json_object_get(error, "code");
    if (json_is_string(code))
        return strtol(json_string_value(code), NULL, 10);
    return (long)json_integer_value(code);
}

json_t *complaint_error(struct slice untrusted_body)
{
    json_t *parsed = json_from_server(slice_trim(utf8_prefix(untrusted_body, COMPLAINT_MAX)));
    json_t *holder = parsed;
    if (json_is_array(parsed)) /* Gemini's form */
        holder = json_array_get(parsed, 0);
    json_t *error = json_object_get(holder, "error");
    if (error == NULL)
        error = holder;
    json_incref(error);
    json_decref(parsed);
    return error;
}

/* Gemini says how long to wait among the error's details, as "23s". */
static long delay_in(const json_t *error)
{
    const json_t *details = json_object_get(error, "details");
    for (size_t i = 0; i < json_array_size(details); i++) {
        long seconds = strtol(json_text_at(json_array_get(details, i), "retryDelay"), NULL, 10);
        if (seconds > 0)
            return MIN(seconds, INT32_MAX) + 1; /* there may be a fraction */
    }
    return 0;
}

bool complaint_is_busy(const struct model *model, long status, struct slice untrusted_body,
                       long *seconds)
{
    json_t *error = complaint_error(untrusted_body);
    if (status == 200)
        status = status_in(error);
    const struct meaning *meaning = meaning_of(status, error);
    long delay = delay_in(error);
    json_decref(error);
    *seconds = MAX(*seconds, delay);
    if (meaning == NULL)
        return false;
    if (meaning->status == 503) /* at home it means that the model is loading */
        return model_seems_hosted(model);
    return meaning->status == 429 || meaning->status == 529;
}

bool complaint_is_about_key(long status, struct slice untrusted_body)
{
    json_t *error = complaint_error(untrusted_body);
    const struct meaning *meaning = meaning_of(status, error);
    json_decref(error);
    return meaning != NULL && meaning->status == 401;
}

static const char *words_in(const json_t *error, const char *body)
{
    if (json_is_string(error))
        return json_string_value(error);
    const char *message = json_text_at(error, "message");
    if (message[0] != '\0')
        return message;
    if (strstr(body, "\"choices\"") != NULL)
        return ""; /* the event is part of a reply, and may hold the model's thought */
    return body;
}

/* Servers quote what they were sent, and these words may go on to the agent. */
static bool quotes_secret(const struct model *model, const char *words)
{
    if (model->key_header != NULL) {
        const char *key = strrchr(model->key_header, ' ') + 1;
        if (strstr(words, key) != NULL)
            return true;
    }
    if (model->salt[0] == '\0')
        return false;
    const char *end_of_salt = model->salt + SALT_CHARS / 2;
    return strstr(words, end_of_salt) != NULL;
}

bool complaint_explain(const struct model *model, long status, struct slice untrusted_body,
                       struct error *err)
{
    struct buf body = { 0 };
    utf8_repair(&body, slice_trim(utf8_prefix(untrusted_body, COMPLAINT_MAX)));
    json_t *error = complaint_error(untrusted_body);
    if (status == 200) /* the stream had begun, so the true status is in the complaint */
        status = status_in(error);
    const char *words = words_in(error, buf_text(&body));
    if (status == 401 || quotes_secret(model, words))
        words = "";
    /* They may quote any part of a thought that was handed back, so only the status is told. */
    char status_words[32];
    snprintf(status_words, sizeof status_words, "status %ld", status);
    if (json_object_size(model->handback) > 0)
        words = status_words;

    const struct meaning *meaning = meaning_of(status, error);
    bool names_no_model = model->name[0] == '\0' && model->info.n_models > 1;
    if (meaning == NULL && status == 400 && names_no_model)
        meaning = meaning_of(404, NULL);
    /* The detail of a model that is down is shown with its links live, so it holds only ours. */
    if (meaning != NULL && meaning->code == ERR_MODEL_DOWN)
        words = "";
    if (meaning != NULL)
        error_set(err, meaning->code, sentence_for(model, meaning->status, meaning->message),
                  words);
    else
        error_set(err, ERR_MODEL,
                  "The model server reported an error. Retry; if it stays, look at the server's "
                  "log.",
                  words);
    json_decref(error);
    buf_free(&body);
    return false;
}

void complaint_blame_length(const struct model *model, struct error *err)
{
    const struct meaning *too_long = meaning_of(TOO_LONG, NULL);
    struct error said = *err;
    error_set(err, too_long->code, sentence_for(model, TOO_LONG, too_long->message), said.detail);
}

void complaint_blame_tools(const struct model *model, struct error *err)
{
    const char *general = "This model or its server cannot call tools. Choose a model that can.";
    struct error said = *err;
    error_set(err, ERR_MODEL, sentence_for(model, NO_TOOLS, general), said.detail);
}

bool complaint_unreachable(const struct model *model, const struct http_reply *reply,
                           struct error *err)
{
    if (model->socket_file != NULL)
        return fail(err, ERR_MODEL_DOWN,
                    "The built-in model is not running. Retry; if it stays down, run: airlock "
                    "doctor");
    if (reply->outcome == HTTP_BAD_TLS)
        return fail_with(err, ERR_MODEL_DOWN,
                         "The model server could not prove who it is. Check its certificate, and "
                         "whether its address starts with http:// or https://.",
                         "%s: %s", model->url, reply->trouble);
    return fail_with(err, ERR_MODEL_DOWN,
                     "The model server is down or cannot be reached. Start it, or check its "
                     "address in the settings, and retry.",
                     "%s", model->url);
}
