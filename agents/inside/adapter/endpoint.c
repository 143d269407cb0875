#include "agents/inside/adapter/endpoint.h"

#include <microhttpd.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/adapter/chat.h"
#include "agents/inside/adapter/turn.h"

enum { CONNECTIONS_MAX = 64 };

/* One HTTP request. Its connection has a thread to itself, which may block. */
struct exchange {
    struct buf body, unsent;
    struct buf text; /* of a reply that is not streamed */
    struct chat_reply reply;
    bool has_tools, asking, overflowed;
};

/* An agent may shorten its history and go on. A request on the side, such as for a title, has no
 * tools, and its success says nothing of the one that failed. */
static void note_outcome(const struct exchange *exchange)
{
    static bool had_tools;
    if (!exchange->has_tools && had_tools)
        return;
    had_tools = exchange->has_tools;
    turn.overflowed = exchange->overflowed;
}

static void put_part(struct exchange *exchange, json_t *part)
{
    buf_puts(&exchange->unsent, exchange->reply.stream ? "data: " : "");
    line_put(&exchange->unsent, part);
    buf_putc(&exchange->unsent, '\n');
}

/* The broker has tried again already, and an agent would pass the failure off as its answer. So
 * the turn ends, and the warden tells the person what the broker said. */
static void take_failure(struct exchange *exchange, const Pb__Failure *failure)
{
    exchange->overflowed = true;
    if (error_from_name(failure->code) != ERR_MODEL_CONTEXT || exchange->reply.reply_bytes > 0)
        turn_fail("%s", failure->message);
}

static void take_end(struct exchange *exchange, const Pb__CompletionEnd *end)
{
    put_part(exchange, chat_end(exchange->reply, buf_text(&exchange->text), end));
    buf_puts(&exchange->unsent, exchange->reply.stream ? "data: [DONE]\n\n" : "");
    if (!end->prompt_was_cut)
        return;
    door_take();
    door_activity(PB__ACTIVITY__KIND__SHORTENED_HISTORY, "the agent's prompt",
                  "the model server seems to have dropped a part; raise its context size");
    door_release();
}

static void hear_model(struct exchange *exchange)
{
    struct arena arena = { 0 };
    const Pb__ModelEvent *event = door_model_event(&arena);
    if (event->body_case == PB__MODEL_EVENT__BODY_TEXT) {
        exchange->reply.reply_bytes += strlen(event->text->text);
        if (exchange->reply.stream)
            put_part(exchange, chat_text(event->text->text));
        else
            buf_puts(&exchange->text, event->text->text);
    } else {
        if (event->body_case == PB__MODEL_EVENT__BODY_END)
            take_end(exchange, event->end);
        else
            take_failure(exchange, event->failure);
        note_outcome(exchange);
        exchange->asking = false;
        request_release();
    }
    arena_free(&arena);
}

static void ask_model(struct exchange *exchange, const json_t *request)
{
    struct arena arena = { 0 };
    Pb__Completion *completion = chat_read(request, &arena);
    exchange->reply.stream = json_is_true(json_object_get(request, "stream"));
    exchange->reply.prompt_bytes = exchange->body.len;
    exchange->has_tools = completion->n_tools > 0;
    exchange->asking = true;
    request_take();
    door_take();
    door_complete(completion);
    door_release();
    arena_free(&arena);
    while (exchange->asking && exchange->unsent.len == 0)
        hear_model(exchange);
}

static ssize_t give_bytes(void *context, uint64_t position, char *out, size_t room)
{
    (void)position;
    struct exchange *exchange = context;
    while (exchange->asking && exchange->unsent.len == 0)
        hear_model(exchange);
    size_t count = exchange->unsent.len < room ? exchange->unsent.len : room;
    memcpy(out, exchange->unsent.ptr, count);
    buf_drop_front(&exchange->unsent, count);
    return count > 0 ? (ssize_t)count : MHD_CONTENT_READER_END_OF_STREAM;
}

static unsigned refuse(struct exchange *exchange, unsigned status, const char *code,
                       const char *message)
{
    exchange->reply.stream = false;
    put_part(exchange, json_pack("{s{ss ss ss}}", "error", "type", "invalid_request_error", "code",
                                 code, "message", message));
    return status;
}

static unsigned complete(struct exchange *exchange)
{
    json_t *request = object_parse(buf_slice(&exchange->body));
    bool valid = json_is_array(json_object_get(request, "messages"));
    if (valid)
        ask_model(exchange, request);
    json_decref(request);
    if (!valid)
        return refuse(exchange, MHD_HTTP_BAD_REQUEST, "invalid_json", "Send JSON with messages.");
    if (exchange->overflowed)
        return refuse(exchange, MHD_HTTP_BAD_REQUEST, "context_length_exceeded",
                      "This is more than the model's maximum context length.");
    return MHD_HTTP_OK;
}

/* Agents probe other paths to learn what kind of server this is, so a 404 is no alarm. */
static unsigned route(struct exchange *exchange, const char *method, const char *path)
{
    if (strcmp(method, "POST") == 0 && strcmp(path, "/v1/chat/completions") == 0)
        return complete(exchange);
    if (strcmp(method, "GET") != 0 || strcmp(path, "/v1/models") != 0)
        return refuse(exchange, MHD_HTTP_NOT_FOUND, "not_found", "There is no such path.");
    put_part(exchange, json_pack("{ss s[{ss ss ss sI}]}", "object", "list", "data", "id",
                                 CHAT_MODEL, "object", "model", "owned_by", "airlock",
                                 "context_length", (json_int_t)turn.task->context_tokens));
    return MHD_HTTP_OK;
}

static enum MHD_Result respond(struct MHD_Connection *connection, struct exchange *exchange,
                               unsigned status)
{
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 16 * KIB, give_bytes, exchange, NULL);
    if (response == NULL)
        out_of_memory();
    MHD_add_response_header(response, "Content-Type",
                            exchange->reply.stream ? "text/event-stream" : "application/json");
    enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

/* Called once for the headers, once for each part of the body, and once more at its end. */
static enum MHD_Result take_request(void *unused, struct MHD_Connection *connection,
                                    const char *path, const char *method, const char *version,
                                    const char *bytes, size_t *count, void **state)
{
    (void)unused, (void)version;
    struct exchange *exchange = *state;
    if (exchange == NULL) {
        *state = xcalloc(1, sizeof *exchange);
        return MHD_YES;
    }
    if (*count == 0)
        return respond(connection, exchange, route(exchange, method, path));
    buf_append(&exchange->body, (struct slice){ bytes, *count });
    if (exchange->body.len > AGENT_MESSAGE_MAX)
        turn_fail("the agent sent the model more than 4 MiB at once; start a new conversation");
    *count = 0;
    return MHD_YES;
}

/* An agent may hang up, but the door must be heard out before the next request. */
static void finish(void *unused, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why)
{
    (void)unused, (void)connection, (void)why;
    struct exchange *exchange = *state;
    if (exchange == NULL)
        return;
    while (exchange->asking)
        hear_model(exchange);
    buf_free(&exchange->body);
    buf_free(&exchange->unsent);
    buf_free(&exchange->text);
    free(exchange);
}

void endpoint_start(void)
{
    struct sockaddr_in place = { .sin_family = AF_INET, .sin_port = htons(MODEL_PORT) };
    place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (!MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, MODEL_PORT,
                          NULL, NULL, take_request, NULL, MHD_OPTION_SOCK_ADDR, &place,
                          MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX, MHD_OPTION_NOTIFY_COMPLETED,
                          finish, NULL, MHD_OPTION_END))
        turn_fail("the model could not be offered to the agent");
}
