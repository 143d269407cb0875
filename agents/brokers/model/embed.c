/* Embeddings: a vector for each text, from the local side's embedder. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "agents/brokers/model/model.h"
#include "agents/engine/llama.h"
#include "base/clock.h"
#include "base/utf8.h"

#define TEXTS_BYTES_MAX MIB
#define REPLY_MAX (32 * MIB)
enum { TEXTS_MAX = 256, DIMENSIONS_MAX = 4096, LOADING_POLL_MS = 25 };
/* Only this much of a text is sent. One that is refused at the shorter length was not too long. */
enum { TEXT_LONGEST = 4096, TEXT_SHORTEST = 64 };

/* The work on one Embed. */
struct work {
    struct model *model;
    struct arena *arena;
    int64_t deadline_ms;
    Pb__Embeddings *found;
    size_t texts_in_all;
    bool refused; /* the server refused the latest request, as it does if a text is too long */
};

static char *request_for(const struct model *model, const struct slice *texts, size_t count)
{
    json_t *input = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(input, json_stringn(texts[i].ptr, texts[i].len));
    json_t *request = json_pack("{so ss}", "input", input, "encoding_format", "float");
    if (model->name[0] != '\0')
        json_object_set_new(request, "model", json_string(model->name));
    if (model->salt[0] != '\0')
        request_avoid_cache(model, request);
    char *text = json_dumps(request, JSON_COMPACT);
    if (text == NULL)
        out_of_memory();
    json_decref(request);
    return text;
}

static bool is_loading(const struct model *model, const struct http_reply *reply)
{
    if (reply->status == 503)
        return true;
    return reply->outcome == HTTP_UNREACHABLE && llama_is_running(model->server_watch);
}

static struct http_reply post_when_loaded(struct work *work, const char *body)
{
    struct http_request request = {
        .url = arena_printf(work->arena, "%s/embeddings", work->model->url),
        .post = body,
        .body_max = REPLY_MAX,
        .deadline_ms = work->deadline_ms,
    };
    while (clock_ms() < work->deadline_ms) {
        struct http_reply reply = server_send(work->model, request, work->arena);
        if (!is_loading(work->model, &reply))
            return reply;
        buf_free(&reply.body);
        clock_sleep(LOADING_POLL_MS);
    }
    return (struct http_reply){ .outcome = HTTP_LATE };
}

/* The server's own words are left out, since they may quote a private text. */
static bool check_transfer(const struct http_reply *reply, struct error *err)
{
    if (reply->outcome == HTTP_LATE)
        return fail(err, ERR_MODEL_SLOW,
                    "The embedder is too slow. Try again, or choose a smaller one.");
    if (reply->status == 0)
        return fail(err, ERR_MODEL_DOWN,
                    "The embedder is not running, or cannot be reached. Run: airlock doctor");
    if (reply->status != 200)
        return fail_with(err, ERR_MODEL,
                         "The embedder refused the request. Check that model.embedding_file or "
                         "local.embedding_model names an embedding model, and that the server "
                         "offers embeddings.",
                         "HTTP status %ld", reply->status);
    return true;
}

static bool take_vector(struct work *work, const json_t *untrusted_vector)
{
    Pb__Embeddings *found = work->found;
    size_t size = json_array_size(untrusted_vector);
    if (size == 0 || size > DIMENSIONS_MAX)
        return false;
    if (found->dimensions == 0) {
        found->dimensions = (uint32_t)size;
        found->values = arena_alloc(work->arena, work->texts_in_all * size * sizeof(float));
    }
    if (size != found->dimensions)
        return false;
    for (size_t i = 0; i < size; i++) {
        const json_t *untrusted_number = json_array_get(untrusted_vector, i);
        double number = json_number_value(untrusted_number);
        if (!json_is_number(untrusted_number) || fabs(number) > FLT_MAX)
            return false;
        found->values[found->n_values] = (float)number;
        found->n_values++;
    }
    return true;
}

/* A server may list the vectors in any order. Each says which text it is for. */
static const json_t *vector_for(const json_t *untrusted_list, size_t text_number)
{
    for (size_t i = 0; i < json_array_size(untrusted_list); i++) {
        const json_t *entry = json_array_get(untrusted_list, i);
        const json_t *index = json_object_get(entry, "index");
        if (json_is_integer(index) && json_integer_value(index) == (json_int_t)text_number)
            return json_object_get(entry, "embedding");
    }
    return NULL;
}

static bool take_reply(struct work *work, struct slice untrusted_body, size_t count,
                       struct error *err)
{
    json_t *reply = json_from_server(untrusted_body);
    const json_t *list = json_object_get(reply, "data");
    bool ok = json_array_size(list) == count;
    for (size_t i = 0; ok && i < count; i++)
        ok = take_vector(work, vector_for(list, i));
    json_decref(reply);
    if (!ok)
        return fail(err, ERR_MODEL,
                    "The embedder's reply made no sense. Check that it is an embedding model, "
                    "with at most 4,096 dimensions.");
    return true;
}

static bool embed_together(struct work *work, const struct slice *texts, size_t count,
                           struct error *err)
{
    char *body = request_for(work->model, texts, count);
    struct http_reply reply = post_when_loaded(work, body);
    free(body);
    long status = reply.status;
    work->refused = status == 400 || status == 413 || status == 422 || status == 500;
    bool ok = check_transfer(&reply, err);
    if (ok)
        ok = take_reply(work, buf_slice(&reply.body), count, err);
    buf_free(&reply.body);
    return ok;
}

/* Only the server can count tokens, so a text is shortened until the server takes it. */
static bool embed_alone(struct work *work, struct slice text, struct error *err)
{
    while (!embed_together(work, &text, 1, err)) {
        if (!work->refused || text.len <= TEXT_SHORTEST)
            return false;
        text = utf8_prefix(text, text.len * 2 / 3);
    }
    return true;
}

static bool take_texts(const Pb__Embed *untrusted, struct slice texts[static TEXTS_MAX],
                       struct error *err)
{
    size_t bytes = 0;
    for (size_t i = 0; i < untrusted->n_texts; i++)
        bytes += slice_of(untrusted->texts[i]).len;
    if (untrusted->n_texts == 0 || untrusted->n_texts > TEXTS_MAX || bytes > TEXTS_BYTES_MAX)
        return fail(err, ERR_LIMIT,
                    "The embedder takes from 1 to 256 texts at a time, of at most 1 MiB in all.");
    for (size_t i = 0; i < untrusted->n_texts; i++) {
        texts[i] = utf8_prefix(slice_trim(slice_of(untrusted->texts[i])), TEXT_LONGEST);
        if (texts[i].len == 0)
            texts[i] = slice_of("-"); /* servers refuse an empty one */
    }
    return true;
}

bool embed(struct model *model, const Pb__Embed *untrusted, Pb__Embeddings *found,
           struct arena *arena, struct error *err)
{
    struct slice texts[TEXTS_MAX];
    if (!take_texts(untrusted, texts, err))
        return false;
    size_t count = untrusted->n_texts;
    struct work work = { .model = model,
                         .arena = arena,
                         .deadline_ms = clock_ms() + model->wait_ms,
                         .found = found,
                         .texts_in_all = count };

    /* An agent's texts go one at a time, so that it cannot leave the server a queue of work that
     * outlasts its turn. */
    if (model->job == LLAMA_INDEX && count > 1) {
        if (embed_together(&work, texts, count, err))
            return true;
        if (!work.refused)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!embed_alone(&work, texts[i], err))
            return false;
    return true;
}
