#include "tui/kit/client.h"

#include <signal.h>
#include <zmq.h>

#include "base/clock.h"
#include "tui/kit/person_keys.h"
#include "tui/kit/service.h"

enum { CONNECT_MS = 30000, RETRY_MS = 50 };

static volatile sig_atomic_t interrupted;

void client_close(struct client *client)
{
    if (client->link.context != NULL)
        link_close(&client->link, 0);
}

/* Each try has a new socket, so that no request can reach a router that we did not wait for. */
static bool try_connect(struct client *client, const uint8_t key[static KEY_BYTES], int ms,
                        struct error *err)
{
    client_close(client);
    if (link_open(&client->link, key, err))
        return link_is_up(&client->link, ms);
    clock_sleep(RETRY_MS); /* the router has not made its folder yet */
    return false;
}

bool client_connect(struct client *client, struct error *err)
{
    if (client->link.context != NULL && link_is_up(&client->link, 0))
        return true;
    if (!keys_exist())
        return fail(err, ERR_SETTINGS, "Airlock is not set up yet. Run airlock, or: airlock init");
    uint8_t key[KEY_BYTES];
    bool ok = key_load("person/connect", key, err);
    int64_t deadline = clock_ms() + CONNECT_MS;
    for (int ms = RETRY_MS; ok; ms += ms < 2000 ? ms : 0) {
        ok = service_pid() != 0 ||
             (client->starts_nothing
                  ? fail(err, ERR_SERVICE, "Airlock was stopped. It starts when you next ask.")
                  : service_start(err));
        if (ok && try_connect(client, key, ms, err))
            break;
        if (ok && clock_ms() > deadline)
            ok = fail_with(err, ERR_SERVICE, "The router does not answer. Try: airlock down", "%s",
                           path_in(PLACE_STATE, "service.log"));
    }
    sodium_memzero(key, sizeof key);
    return ok;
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

bool client_send(struct client *client, Pb__Request *request, struct error *err)
{
    request->tag = ++client->last_tag;
    if (!codec_well_formed(request))
        return fail(err, ERR_USAGE, "That text is not UTF-8. Set your terminal to UTF-8.");
    request->with_grounds = may_bring_answers(request);
    return client_connect(client, err) && link_send(&client->link, request, err);
}

bool reply_is_final(const Pb__Reply *reply)
{
    return reply->body_case >= PB__REPLY__BODY_DONE;
}

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
}

static bool await_reply(struct client *client, struct error *err)
{
    zmq_pollitem_t items[] = { { .socket = client->link.socket, .events = ZMQ_POLLIN },
                               { .socket = client->link.monitor, .events = ZMQ_POLLIN } };
    for (;;) {
        if (interrupted) {
            Pb__Request *cancel = REQUEST(CANCEL, cancel, ID(""));
            cancel->tag = client->last_tag;
            interrupted = 0;
            if (!link_send(&client->link, cancel, err))
                return false;
        }
        if (zmq_poll(items, COUNT(items), -1) <= 0)
            continue;
        if (items[0].revents)
            return true;
        if (!link_is_up(&client->link, 0) && zmq_poll(items, 1, 0) != 1) {
            client_close(client);
            return fail(err, ERR_SERVICE,
                        "The router stopped before it answered. What it had confirmed is kept. "
                        "See how things stand with: airlock list");
        }
    }
}

static Pb__Reply *await_final(struct client *client, event_handler *handle, void *context,
                              struct arena *arena, struct error *err)
{
    for (;;) {
        struct arena own = { 0 };
        Pb__Reply *reply = await_reply(client, err)
                               ? link_receive(&client->link, &pb__reply__descriptor, &own, err)
                               : NULL;
        /* A request that the router could not read has no tag in its failure. */
        bool ours = reply != NULL && (reply->tag == client->last_tag || reply->tag == 0);
        if (reply == NULL || (ours && reply_is_final(reply))) {
            arena_adopt(arena, &own);
            return reply;
        }
        if (ours && handle != NULL)
            handle(context, reply);
        arena_free(&own);
    }
}

Pb__Reply *client_follow(struct client *client, Pb__Request *request, event_handler *handle,
                         void *context, struct arena *arena, struct error *err)
{
    if (!client_send(client, request, err))
        return NULL;
    struct sigaction before, once = { .sa_handler = note_interrupt, .sa_flags = (int)SA_RESETHAND };
    sigaction(SIGINT, handle ? &once : NULL, &before);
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
