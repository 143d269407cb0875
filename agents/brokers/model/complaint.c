#include <stdlib.h>
#include <string.h>

#include "agents/brokers/model/model.h"
#include "base/utf8.h"

#define COMPLAINT_MAX (64 * KIB)

/* The first row that fits decides. A row fits by its status, or by any of its words. */
static const struct meaning {
    long status;
    const char *words; /* with | between */
    enum error_code code;
    const char *message;
} meanings[] = {
    { 401, "invalid_api_key", ERR_MODEL,
      "The model server refused the key. Set local.model_key or web.model_key with: airlock "
      "config set" },
    { 402, "insufficient_quota", ERR_MODEL,
      "The account for this model has no credit left. Add credit, or choose another model." },
    { 429, "rate_limit", ERR_MODEL,
      "The model server has had too many requests (a rate limit). Wait a minute and retry." },
    { 413,
      "exceed_context_size|context_length_exceeded|context length|context size|context window|"
      "prompt is too long|maximum model length",
      ERR_MODEL_CONTEXT,
      "This conversation is too long for the model's context. Start a new one, or give the model "
      "a larger context." },
    { 0, "not support tools|support tool use|enable-auto-tool-choice|requires --jinja", ERR_MODEL,
      "This model or its server cannot call tools. Choose a model that can; llama-server needs "
      "--jinja, and vLLM needs --enable-auto-tool-choice and --tool-call-parser." },
    { 403, "", ERR_MODEL,
      "The model server refused access. Check the key; Ollama may want localhost or a number in "
      "place of a name in its address." },
    { 404, "model_not_found|model is required", ERR_MODEL,
      "The server has no model of that name, or its address is wrong. Check local.model or "
      "web.model, and that the address ends in /v1." },
    { 503, "loading model", ERR_MODEL_LOADING,
      "The model is still loading, or its server is busy. Wait a little and retry." },
    { 502, "", ERR_MODEL_DOWN, "The model server is down behind its proxy. Start it and retry." },
    { 504, "", ERR_MODEL_SLOW, "The model was too slow for its server's proxy. Retry." },
    { 300, "", ERR_MODEL,
      "The model server pointed to another address, which Airlock does not follow. Put the right "
      "one in the settings." },
};

static bool fits(const struct meaning *meaning, long status, const char *body)
{
    bool found = status != 0 && meaning->status == (status / 100 == 3 ? 300 : status);
    struct buf word = { 0 };
    for (struct slice rest = slice_of(meaning->words), part; slice_split(&rest, '|', &part);) {
        buf_truncate(&word, 0);
        buf_append(&word, part);
        found |= part.len > 0 && strcasestr(body, word.ptr) != NULL;
    }
    buf_free(&word);
    return found;
}

/* Inside a 200, the status is in the error itself, as a number or as a string. */
static long status_in(const json_t *error)
{
    const json_t *code = json_object_get(error, "code");
    return json_is_string(code) ? strtol(json_string_value(code), NULL, 10)
                                : (long)json_integer_value(code);
}

static const char *words_in(const json_t *error, const char *body)
{
    if (json_is_string(error))
        return json_string_value(error);
    return *json_text_at(error, "message") ? json_text_at(error, "message") : body;
}

/* Servers quote what they were sent, and these words may go on to the agent. */
static bool quotes_secret(const struct model *model, const char *words)
{
    const char *key = model->key_header != NULL ? strrchr(model->key_header, ' ') + 1 : NULL;
    return (key != NULL && strstr(words, key) != NULL) ||
           (model->salt[0] != '\0' && strstr(words, model->salt + SALT_CHARS / 2) != NULL);
}

bool complaint_explain(const struct model *model, long status, struct slice untrusted_body,
                       struct error *err)
{
    struct buf body = { 0 };
    utf8_repair(&body, slice_trim(utf8_prefix(untrusted_body, COMPLAINT_MAX)));
    json_t *parsed = json_from_server(buf_slice(&body));
    const json_t *error = json_object_get(parsed, "error");
    error = error != NULL ? error : parsed;
    status = status == 200 ? status_in(error) : status;
    const char *words = words_in(error, buf_text(&body));
    if (status == 401 || quotes_secret(model, words))
        words = "";

    const struct meaning *meaning = meanings;
    while (meaning < meanings + COUNT(meanings) && !fits(meaning, status, buf_text(&body)))
        meaning++;
    /* The detail of a model that is down is shown with its links live, so it holds only ours. */
    if (meaning < meanings + COUNT(meanings))
        error_set(err, meaning->code, meaning->message,
                  meaning->code == ERR_MODEL_DOWN ? "" : words);
    else
        error_set(err, ERR_MODEL,
                  "The model server reported an error. Retry; if it stays, look at the server's "
                  "log.",
                  words);
    json_decref(parsed);
    buf_free(&body);
    return false;
}

/* Servers have no code for this, but each names the field that it objects to. A wrong guess costs
 * one more request. */
bool complaint_is_about_tools(const struct error *err)
{
    return err->code == ERR_MODEL && strcasestr(err->detail, "tool") != NULL;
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
