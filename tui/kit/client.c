#include "tui/kit/client.h"

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>

#include "base/clock.h"

/* A signal that is sent to our whole group comes twice, since the monitor passes its own on. */
enum { SAME_INTERRUPT_MS = 100 };

static volatile sig_atomic_t cancel_wanted;
static volatile int64_t first_interrupt_ms;

static Pb__Relay relay_for(const struct client *client)
{
    Pb__Relay relay = PB__RELAY__INIT;
    relay.line = client->line;
    relay.starts_nothing = client->starts_nothing;
    return relay;
}

bool client_connect(struct client *client, struct error *err)
{
    Pb__Relay relay = relay_for(client);
    return monitor_tell(MONITOR(CONNECT, connect, &relay), err);
}

static bool may_bring_answers(const Pb__Request *request)
{
    switch (request->body_case) {
    case PB__REQUEST__BODY_ASK:
    case PB__REQUEST__BODY_RETRY:
    case PB__REQUEST__BODY_AGAIN:
    case PB__REQUEST__BODY_EDIT:
    case PB__REQUEST__BODY_APPROVE:
    case PB__REQUEST__BODY_SHOW:
    case PB__REQUEST__BODY_WATCH:
    case PB__REQUEST__BODY_MAKE_DRAFT: /* the assistant's steps come first */
    case PB__REQUEST__BODY_EDIT_DRAFT:
        return true;
    default:
        return false;
    }
}

static bool may_bring_drafts(const Pb__Request *request)
{
    switch (request->body_case) {
    case PB__REQUEST__BODY_MAKE_DRAFT:
    case PB__REQUEST__BODY_EDIT_DRAFT:
    case PB__REQUEST__BODY_SHOW_DRAFT:
    case PB__REQUEST__BODY_LIST_DRAFTS:
        return true;
    default:
        return false;
    }
}

void reply_to_error(const Pb__Reply *reply, struct error *err)
{
    failure_to_error(reply->failure, err);
    /* The router could not read our request, most likely because it started before an upgrade. */
    if (reply->tag == 0 && err->code == ERR_PROTOCOL)
        error_set(err, ERR_PROTOCOL,
                  "The running Airlock could not read the request. If you have just upgraded, "
                  "restart it with: airlock down",
                  "");
}

static bool send_request(Pb__Relay relay, const Pb__Request *request, struct error *err)
{
    if (!codec_well_formed(request))
        return fail(err, ERR_USAGE, "That text is not UTF-8. Set your terminal to UTF-8.");
    struct buf bytes = { 0 };
    codec_encode(request, &bytes);
    relay.request = bytes_of(bytes.ptr, bytes.len);
    bool sent = false;
    if (bytes.len > WIRE_MAX)
        error_set(err, ERR_LIMIT, "That is more than 32 MiB of text. Send it in parts.", "");
    else
        sent = monitor_tell(MONITOR(SEND, send, &relay), err);
    buf_free(&bytes);
    return sent;
}

bool client_send(struct client *client, Pb__Request *request, struct error *err)
{
    client->last_tag++;
    request->tag = client->last_tag;
    request->with_grounds = may_bring_answers(request);
    request->with_ladder = may_bring_drafts(request);
    return send_request(relay_for(client), request, err);
}

bool client_cancel(struct client *client, uint64_t tag, struct error *err)
{
    Pb__Request *cancel = REQUEST(CANCEL, cancel, ID(""));
    cancel->tag = tag;
    Pb__Relay relay = relay_for(client);
    relay.starts_nothing = true; /* a service that has stopped has nothing to cancel */
    return send_request(relay, cancel, err);
}

int client_bell(const struct client *client)
{
    return FIRST_BELL_FD + (int)client->line;
}

bool client_fetch(struct client *client, struct replies *out, struct arena *arena,
                  struct error *err)
{
    *out = (struct replies){ 0 };
    eventfd_t rings;
    if (eventfd_read(client_bell(client), &rings) != 0)
        return true;
    Pb__Relay relay = relay_for(client);
    const Pb__MonitorAnswer *answer = monitor_ask(MONITOR(FETCH, fetch, &relay), arena, err);
    if (answer == NULL)
        return false;
    for (size_t i = 0; i < answer->replies->n_items; i++) {
        struct slice bytes = slice_of_bytes(answer->replies->items[i]);
        Pb__Reply *reply = codec_decode(&pb__reply__descriptor, bytes, arena, err);
        if (reply == NULL)
            return false;
        ARENA_PUSH(arena, out->items, out->count, reply);
    }
    return true;
}

bool reply_is_final(const Pb__Reply *reply)
{
    return reply->body_case >= PB__REPLY__BODY_DONE;
}

/* The first Ctrl-C cancels the request. A second ends the program. */
static void note_interrupt(int number)
{
    int64_t now = clock_ms();
    if (first_interrupt_ms == 0) {
        first_interrupt_ms = now;
        cancel_wanted = 1;
    } else if (now - first_interrupt_ms > SAME_INTERRUPT_MS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static bool await_bell(struct client *client, struct error *err)
{
    struct pollfd bell = { .fd = client_bell(client), .events = POLLIN };
    do {
        if (cancel_wanted) {
            cancel_wanted = 0;
            if (!client_cancel(client, client->last_tag, err))
                return false;
        }
    } while (poll(&bell, 1, -1) != 1);
    return true;
}

/* Hands out the events among `replies`, and gives the final reply if it is there. */
static Pb__Reply *take_ours(const struct client *client, struct replies replies,
                            event_handler *handle, void *context)
{
    for (size_t i = 0; i < replies.count; i++) {
        Pb__Reply *reply = replies.items[i];
        /* A request that the router could not read has no tag in its failure. */
        if (reply->tag != client->last_tag && reply->tag != 0)
            continue;
        if (reply_is_final(reply))
            return reply;
        if (handle != NULL)
            handle(context, reply);
    }
    return NULL;
}

static Pb__Reply *await_final(struct client *client, event_handler *handle, void *context,
                              struct arena *arena, struct error *err)
{
    for (;;) {
        struct arena batch = { 0 };
        struct replies replies;
        if (!await_bell(client, err) || !client_fetch(client, &replies, &batch, err)) {
            arena_free(&batch);
            return NULL;
        }
        Pb__Reply *final = take_ours(client, replies, handle, context);
        if (final != NULL) {
            arena_adopt(arena, &batch);
            return final;
        }
        arena_free(&batch);
    }
}

Pb__Reply *client_follow(struct client *client, Pb__Request *request, event_handler *handle,
                         void *context, struct arena *arena, struct error *err)
{
    if (!client_send(client, request, err))
        return NULL;
    struct sigaction noting = { .sa_handler = note_interrupt };
    struct sigaction before;
    sigaction(SIGINT, handle != NULL ? &noting : NULL, &before);
    Pb__Reply *reply = await_final(client, handle, context, arena, err);
    sigaction(SIGINT, &before, NULL);
    if (reply == NULL || reply->body_case != PB__REPLY__BODY_FAILURE)
        return reply;
    reply_to_error(reply, err);
    return NULL;
}

Pb__Reply *client_call(struct client *client, Pb__Request *request, struct arena *arena,
                       struct error *err)
{
    return client_follow(client, request, NULL, NULL, arena, err);
}
