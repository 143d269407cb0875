#include "tui/main/relay.h"

#include <sys/eventfd.h>

#include "base/clock.h"
#include "base/exchange.h"
#include "base/files.h"
#include "tui/kit/client.h"
#include "tui/kit/person_keys.h"
#include "tui/kit/service.h"

enum { CONNECT_MS = 30000, FIRST_TRY_MS = 50, LONGEST_TRY_MS = 2000 };
enum { BATCH_REPLIES = 1024 };
#define BATCH_BYTES MIB

bool line_open(struct line *line, struct error *err)
{
    line->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (line->bell < 0)
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.",
                          "eventfd");
    return true;
}

static bool is_connected(const struct line *line)
{
    return line->link.context != NULL;
}

static void disconnect(struct line *line)
{
    if (is_connected(line))
        link_close(&line->link, 0);
    line->has_rung = false;
}

void line_close(struct line *line)
{
    disconnect(line);
    fd_close(&line->bell);
}

static bool ensure_service(bool starts_nothing, struct error *err)
{
    if (service_pid() != 0)
        return true;
    if (starts_nothing)
        return fail(err, ERR_SERVICE, "Airlock was stopped. It starts when you next ask.");
    return service_start(err);
}

/* Each try has a new socket, so that no request can reach a router that we did not wait for. */
static bool try_connect(struct line *line, const uint8_t key[static KEY_BYTES], int ms)
{
    struct error not_yet;
    disconnect(line);
    if (link_open(&line->link, key, &not_yet))
        return link_is_up(&line->link, ms);
    clock_sleep(FIRST_TRY_MS); /* the router has not made its folder yet */
    return false;
}

static bool keep_trying(struct line *line, const uint8_t key[static KEY_BYTES], bool starts_nothing,
                        struct error *err)
{
    int64_t deadline = clock_ms() + CONNECT_MS;
    int ms = FIRST_TRY_MS;
    while (clock_ms() <= deadline) {
        if (!ensure_service(starts_nothing, err))
            return false;
        if (try_connect(line, key, ms))
            return true;
        if (ms < LONGEST_TRY_MS)
            ms *= 2;
    }
    return fail_with(err, ERR_SERVICE, "The router does not answer. Try: airlock down", "%s",
                     path_in(PLACE_STATE, "service.log"));
}

bool line_connect(struct line *line, bool starts_nothing, struct error *err)
{
    if (is_connected(line) && link_is_up(&line->link, 0))
        return true;
    if (!exchange_settle(err) || !keys_not_lost(err))
        return false;
    if (!keys_exist())
        return fail(err, ERR_SETTINGS, "Airlock is not set up yet. Run airlock, or: airlock init");
    uint8_t key[KEY_BYTES];
    if (!key_load("public/router-connect", key, err)) /* or each try would fail in silence */
        return false;
    if (!key_load("person/connect", key, err))
        return false;
    bool connected = keep_trying(line, key, starts_nothing, err);
    sodium_memzero(key, sizeof key);
    if (!connected)
        disconnect(line);
    return connected;
}

void line_connect_early(struct line *line)
{
    struct error later; /* line_connect() tries again, and reports it */
    uint8_t key[KEY_BYTES];
    if (service_pid() == 0 || !key_load("person/connect", key, &later))
        return;
    if (!try_connect(line, key, FIRST_TRY_MS))
        disconnect(line);
    sodium_memzero(key, sizeof key);
}

void line_prepare_poll(const struct line *line, zmq_pollitem_t items[static LINE_POLL_ITEMS])
{
    if (is_connected(line) && !line->has_rung) {
        items[0] = (zmq_pollitem_t){ .socket = line->link.socket, .events = ZMQ_POLLIN };
        items[1] = (zmq_pollitem_t){ .socket = line->link.monitor, .events = ZMQ_POLLIN };
    } else {
        items[0] = (zmq_pollitem_t){ .fd = -1 };
        items[1] = (zmq_pollitem_t){ .fd = -1 };
    }
}

static void ring(struct line *line)
{
    line->has_rung = true;
    eventfd_write(line->bell, 1);
}

void line_ring_if_ready(struct line *line, const zmq_pollitem_t items[static LINE_POLL_ITEMS])
{
    if (items[0].revents != 0 || items[1].revents != 0)
        ring(line);
}

static void take_waiting(struct line *line, Pb__Replies *replies, struct arena *arena)
{
    size_t bytes = 0;
    zmq_msg_t frame;
    zmq.msg_init(&frame);
    while (replies->n_items < BATCH_REPLIES && bytes < BATCH_BYTES) {
        if (zmq.msg_recv(&frame, line->link.socket, ZMQ_DONTWAIT) < 0)
            break;
        size_t size = zmq.msg_size(&frame);
        const void *copy = arena_copy(arena, zmq.msg_data(&frame), size);
        replies->items[replies->n_items] = bytes_of(copy, size);
        replies->n_items++;
        bytes += size;
    }
    zmq.msg_close(&frame);
}

static bool router_is_lost(struct error *err)
{
    return fail(err, ERR_SERVICE,
                "The router stopped before it answered. What it had confirmed is kept. See how "
                "things stand with: airlock list");
}

Pb__Replies *line_fetch(struct line *line, struct arena *arena, struct error *err)
{
    Pb__Replies *replies = codec_new(&pb__replies__descriptor, arena);
    replies->items = arena_alloc(arena, BATCH_REPLIES * sizeof *replies->items);
    line->has_rung = false;
    /* Asked first, so that nothing can arrive between the last look and the loss. */
    bool is_up = is_connected(line) && line->link.up && link_is_up(&line->link, 0);
    if (is_connected(line))
        take_waiting(line, replies, arena);
    if (is_up)
        return replies;
    if (replies->n_items > 0) {
        ring(line); /* for the loss, which is told next time */
        return replies;
    }
    disconnect(line);
    router_is_lost(err);
    return NULL;
}

static bool await_done(struct line *line, struct arena *arena, struct error *err)
{
    zmq_pollitem_t items[LINE_POLL_ITEMS];
    line_prepare_poll(line, items);
    while (items[0].revents == 0) {
        if (!link_is_up(&line->link, 0))
            return router_is_lost(err);
        zmq.poll(items, LINE_POLL_ITEMS, -1);
    }
    const Pb__Reply *reply = link_receive(&line->link, &pb__reply__descriptor, arena, err);
    if (reply == NULL)
        return false;
    if (reply->body_case == PB__REPLY__BODY_FAILURE) {
        failure_to_error(reply->failure, err);
        return false;
    }
    return true;
}

bool relay_record(Pb__Note *note, struct arena *arena, struct error *err)
{
    struct line line = { .bell = -1 };
    Pb__Request *request = REQUEST(NOTE, note, note);
    request->tag = 1;
    bool ok = line_connect(&line, false, err);
    if (ok)
        ok = link_send(&line.link, request, err);
    if (ok)
        ok = await_done(&line, arena, err);
    line_close(&line);
    return ok;
}
