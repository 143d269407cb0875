/* One completion: send it, pass the text on as it comes, and judge how it ended. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "agents/brokers/model/model.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "schemas/codec.h"

#define WIRE_BYTES_MAX (128 * MIB) /* a token takes some 300 bytes */
enum { SLOW_MS = 15000, USAGE_WAIT_MS = 1000 };
enum { CHARS_PER_TOKEN = 4, FEWEST_BYTES_PER_TOKEN = 2, CUT_NOTICED_FROM_TOKENS = 1000 };
enum { SMALLEST_USUAL_CONTEXT = 4096, MOST_BYTES_PER_TOKEN = 8 };

struct attempt {
    struct model *model;
    struct stream stream;
    struct http_reply reply;
    int64_t heard_ms; /* a keep-alive is the server's sign of life, not the model's */
    size_t signs_heard;
    size_t answer_max; /* in bytes, where the server was given a wider limit; otherwise 0 */
};

static void pass_on_text(struct attempt *attempt)
{
    if (attempt->stream.text.len > 0)
        send_text(attempt->model, attempt->stream.text.ptr);
    buf_truncate(&attempt->stream.text, 0);
}

/* Takes in what has come. False once there is nothing more to wait for. */
static bool watch(struct http_reply *reply, void *context)
{
    struct attempt *attempt = context;
    struct stream *stream = &attempt->stream;
    struct model *model = attempt->model;
    if (reply->status == 200) {
        stream_feed(stream, buf_slice(&reply->body));
        buf_truncate(&reply->body, 0);
        pass_on_text(attempt);
    }
    if (stream->signs_of_life != attempt->signs_heard) {
        attempt->signs_heard = stream->signs_of_life;
        attempt->heard_ms = clock_ms();
        if (stream->thinking)
            send_progress(model, PB__PROGRESS__STATE__MODEL_THINKING);
    }
    int64_t silent_ms = clock_ms() - attempt->heard_ms;
    if (stream->fault != FAULT_NONE || stream->done)
        return false;
    bool runs_on = attempt->answer_max > 0 && stream->answer_bytes > attempt->answer_max;
    if (runs_on && stream->finish == FINISH_NONE) {
        stream->finish = FINISH_LENGTH;
        return false;
    }
    if (reply->body.len > STREAM_EVENT_MAX)
        return false; /* only a complaint is left in the body, and this is enough of one */
    if (stream->finish != FINISH_NONE) /* the count of tokens may still follow */
        return silent_ms < USAGE_WAIT_MS;
    if (silent_ms >= MIN(model->wait_ms / 3, SLOW_MS))
        send_progress(model, PB__PROGRESS__STATE__MODEL_SLOW);
    return silent_ms < model->wait_ms;
}

static void attempt_run(struct attempt *attempt, const char *body, struct arena *arena)
{
    struct http_request request = {
        .url = arena_printf(arena, "%s/chat/completions", attempt->model->url),
        .post = body,
        .body_max = WIRE_BYTES_MAX,
        .deadline_ms = INT64_MAX,
        .watch = watch,
        .context = attempt,
    };
    if (attempt->model->on_record)
        send_for_the_record(attempt->model, body);
    attempt->heard_ms = clock_ms();
    attempt->reply = server_send(attempt->model, request, arena);
    stream_end(&attempt->stream);
    pass_on_text(attempt);
}

static size_t estimate_tokens(const Pb__Completion *completion)
{
    size_t chars = 0;
    for (size_t i = 0; i < completion->n_messages; i++)
        chars += utf8_count(slice_of(completion->messages[i]->text));
    return chars / CHARS_PER_TOKEN;
}

static bool check_transfer(const struct attempt *attempt, struct error *err)
{
    const struct http_reply *reply = &attempt->reply;
    const struct stream *stream = &attempt->stream;
    if (reply->outcome == HTTP_UNREACHABLE || reply->outcome == HTTP_BAD_TLS)
        return complaint_unreachable(attempt->model, reply, err);
    if (reply->status != 200 && reply->status != 0)
        return complaint_explain(attempt->model, reply->status, buf_slice(&reply->body), err);
    if (stream->fault == FAULT_SERVER)
        return complaint_explain(attempt->model, 200, buf_slice(&stream->complaint), err);
    if (stream->fault == FAULT_TOO_LONG || reply->outcome == HTTP_FULL)
        return fail(err, ERR_MODEL_CUT_OFF,
                    "The model's reply would not end, and was cut off. Retry, or ask for less.");
    bool web_page = stream->signs_of_life == 0 && strcasestr(reply->content_type, "html") != NULL;
    if (stream->fault == FAULT_GARBLED || web_page)
        return fail(err, ERR_MODEL,
                    "The model server's reply made no sense. Retry, and check that its address is "
                    "that of an OpenAI-style API.");
    if (reply->outcome == HTTP_STOPPED && !stream->done && stream->finish == FINISH_NONE)
        return fail(err, ERR_MODEL_SLOW,
                    "The model is too slow: it stayed silent for longer than model.wait_seconds. "
                    "Retry, raise that setting, or choose a smaller model.");
    return true;
}

/* Some servers answer a prompt that is too long with a well-formed stream of nothing. */
static bool prompt_seems_too_long(const struct attempt *attempt, size_t prompt_tokens)
{
    const struct stream *stream = &attempt->stream;
    if (stream->signs_of_life > 0)
        return false;
    if (stream->finish == FINISH_NONE)
        return stream->done;
    if (stream->finish == FINISH_CLEAN || stream->finish == FINISH_LENGTH)
        return prompt_tokens > attempt->model->info.context_tokens / 2;
    return false;
}

static bool check_finish(const struct attempt *attempt, size_t prompt_tokens, struct error *err)
{
    const struct stream *stream = &attempt->stream;
    if (prompt_seems_too_long(attempt, prompt_tokens))
        return fail(err, ERR_MODEL_CONTEXT,
                    "The model gave an empty reply, which usually means that the conversation is "
                    "too long for its context. Start a new one, or give it a larger context.");
    if (stream->finish == FINISH_FILTERED)
        return fail(err, ERR_MODEL, "The model's provider withheld the reply. Ask in other words.");
    if (stream->finish == FINISH_NONE || stream->finish == FINISH_ABORTED)
        return fail(err, ERR_MODEL_CUT_OFF,
                    "The model's reply was cut off before its end. Retry; if it happens again, "
                    "the server may be short of memory.");
    return true;
}

/* Some servers use the same ids in every reply, and each must find its own thought again. */
static bool id_is_taken(const struct model *model, const Pb__CompletionEnd *end, const char *id)
{
    if (json_object_get(model->handback, id) != NULL)
        return true;
    for (size_t i = 0; i < end->n_calls; i++)
        if (strcmp(end->calls[i]->id, id) == 0)
            return true;
    return false;
}

static const char *unique_id(const struct model *model, const Pb__CompletionEnd *end,
                             const char *given, struct arena *arena)
{
    static unsigned made;
    if (given[0] != '\0' && !id_is_taken(model, end, given))
        return arena_strdup(arena, given);
    made++;
    /* Nine letters and digits suit even the strictest chat template. */
    return arena_printf(arena, "call%05u", made);
}

/* Some servers drop part of a long prompt in silence. Only their count of tokens shows it. */
static bool prompt_was_cut(const struct stream *stream, size_t prompt_tokens)
{
    if (prompt_tokens < CUT_NOTICED_FROM_TOKENS || stream->prompt_tokens <= 0)
        return false;
    return (size_t)stream->prompt_tokens < prompt_tokens / 2;
}

static void fill_end(const struct attempt *attempt, size_t prompt_tokens, Pb__CompletionEnd *end,
                     struct arena *arena)
{
    const struct stream *stream = &attempt->stream;
    end->out_of_room = stream->finish == FINISH_LENGTH;
    end->prompt_was_cut = prompt_was_cut(stream, prompt_tokens);
    if (end->out_of_room)
        return; /* a call may have been cut short, so none is passed on */
    for (size_t i = 0; i < stream->call_count; i++) {
        const struct stream_call *given = &stream->calls[i];
        Pb__ToolCall *call = codec_new(&pb__tool_call__descriptor, arena);
        call->id = unique_id(attempt->model, end, buf_text(&given->id), arena);
        call->name = arena_strdup(arena, buf_text(&given->name));
        call->arguments = "{}";
        if (given->arguments.len > 0)
            call->arguments = arena_strdup(arena, given->arguments.ptr);
        ARENA_PUSH(arena, end->calls, end->n_calls, call);
    }
}

/* True the first time that the model spends a whole reply on thought. It is then asked again, and
 * told not to think. */
static bool starts_overthinking(const struct attempt *attempt)
{
    const struct stream *stream = &attempt->stream;
    if (attempt->model->overthinks)
        return false;
    if (stream->finish != FINISH_LENGTH)
        return false;
    if (!stream->thinking || stream->answer_bytes > 0)
        return false;
    attempt->model->overthinks = true;
    attempt->model->wanted[FIELD_NO_EFFORT] = true;
    attempt->model->wanted[FIELD_NO_THINKING] = true;
    return true;
}

/* The wider limit was our own idea, and may be more than the model allows. */
static bool give_up_thought_room(const struct attempt *attempt)
{
    return attempt->answer_max > 0 && field_stop_sending(attempt->model, FIELD_THOUGHT_ROOM);
}

/* So was asking it not to think, which some models refuse in words that name no field. */
static bool give_up_forbidding_thought(struct model *model)
{
    if (!model->overthinks)
        return false;
    if (field_stop_sending(model, FIELD_NO_THINKING))
        return true;
    return field_stop_sending(model, FIELD_NO_EFFORT);
}

static bool adapt_request(const struct attempt *attempt, const struct error *err)
{
    if (err->code == ERR_MODEL && fields_adapt(attempt->model, buf_text(&attempt->reply.body)))
        return true;
    if (give_up_forbidding_thought(attempt->model))
        return true;
    return give_up_thought_room(attempt);
}

/* Only a refusal is tried again, so no text is sent twice. */
static bool prepare_retry(const struct attempt *attempt, struct patience *patience,
                          const struct error *err)
{
    struct model *model = attempt->model;
    const struct http_reply *reply = &attempt->reply;
    if (attempt->stream.answer_bytes > 0)
        return false;
    if (reply->status == 400 || reply->status == 422)
        return adapt_request(attempt, err);
    if (reply->status == 402) /* OpenRouter wants credit for the whole limit beforehand */
        return give_up_thought_room(attempt);

    struct slice complaint = buf_slice(&reply->body);
    if (reply->status == 200)
        complaint = buf_slice(&attempt->stream.complaint);
    long asked_seconds = reply->retry_seconds;
    if (complaint_is_busy(model, reply->status, complaint, &asked_seconds))
        return patience_for_busy(model, patience, asked_seconds);
    bool starting = model->socket_file != NULL && reply->outcome == HTTP_UNREACHABLE;
    if (reply->status == 503 || starting)
        return patience_for_loading(model, patience, asked_seconds);
    return false;
}

/* Whether the server takes one word, with the first `tool_count` of the tools that it refused. */
static bool takes_short_request(struct model *model, const Pb__Completion *untrusted,
                                size_t tool_count, struct arena *arena)
{
    Pb__ChatMessage greeting = PB__CHAT_MESSAGE__INIT;
    greeting.role = PB__CHAT_MESSAGE__ROLE__USER;
    greeting.text = "Hello";
    Pb__Completion trial = PB__COMPLETION__INIT;
    ARENA_PUSH(arena, trial.messages, trial.n_messages, &greeting);
    trial.tools = untrusted->tools;
    trial.n_tools = tool_count;
    trial.max_tokens = 1;

    struct error unused;
    char *body = request_build(model, &trial, &unused);
    if (body == NULL)
        return false;
    struct attempt attempt = { .model = model };
    bool was_quiet = model->quiet;
    model->quiet = true;
    attempt_run(&attempt, body, arena);
    model->quiet = was_quiet;
    bool taken = attempt.reply.status == 200 && attempt.stream.fault != FAULT_SERVER;
    stream_free(&attempt.stream);
    buf_free(&attempt.reply.body);
    free(body);
    return taken;
}

static bool was_refused_outright(const struct attempt *attempt)
{
    long status = attempt->reply.status;
    if (status == 200)
        return attempt->stream.fault == FAULT_SERVER && attempt->stream.signs_of_life == 0;
    return status == 400 || status == 404 || status == 422 || status == 500;
}

/* Many servers say only in prose that a prompt is too long, or that a model has no tools. So the
 * cause is found by asking again with less, and seeing what the server then takes. */
static void find_cause(struct model *model, const Pb__Completion *untrusted, size_t request_bytes,
                       struct arena *arena, struct error *err)
{
    size_t most_tokens = request_bytes / FEWEST_BYTES_PER_TOKEN + untrusted->max_tokens;
    /* A server may hold less than it says, or than we guessed. */
    bool may_overflow = most_tokens > MIN(model->info.context_tokens, SMALLEST_USUAL_CONTEXT);
    bool offers_tools = untrusted->n_tools > 0;
    if (!may_overflow && !offers_tools)
        return;
    if (takes_short_request(model, untrusted, untrusted->n_tools, arena)) {
        if (may_overflow)
            complaint_blame_length(model, err);
    } else if (offers_tools && takes_short_request(model, untrusted, 0, arena)) {
        complaint_blame_tools(model, err);
        model->refused_tools = true;
    }
}

bool complete(struct model *model, const Pb__Completion *untrusted, Pb__CompletionEnd *end,
              struct arena *arena, struct error *err)
{
    size_t prompt_tokens = estimate_tokens(untrusted);
    struct patience patience = { .started_ms = clock_ms() };
    bool ok, again;
    model->last_progress = 0;
    model->refused_tools = false;
    do {
        char *body = request_build(model, untrusted, err);
        if (body == NULL)
            return false;
        struct attempt attempt = { .model = model };
        if (fields_leave_thought_room(model, untrusted->max_tokens))
            attempt.answer_max = (size_t)untrusted->max_tokens * MOST_BYTES_PER_TOKEN;
        attempt_run(&attempt, body, arena);
        ok = check_transfer(&attempt, err);
        if (ok)
            ok = check_finish(&attempt, prompt_tokens, err);
        if (ok)
            again = starts_overthinking(&attempt);
        else
            again = prepare_retry(&attempt, &patience, err);
        if (ok && !again) {
            fill_end(&attempt, prompt_tokens, end, arena);
            ok = handback_keep(model, &attempt.stream, end, err);
        }
        if (!ok && !again && err->code == ERR_MODEL && was_refused_outright(&attempt))
            find_cause(model, untrusted, strlen(body), arena, err);
        stream_free(&attempt.stream);
        buf_free(&attempt.reply.body);
        free(body);
    } while (again);
    return ok;
}
