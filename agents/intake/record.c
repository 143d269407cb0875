/* Has the router record a fetch. Fetching is the person's own standing order, so it uses their key
 * for connecting, which signs nothing. */

#include "agents/intake/intake.h"
#include "ipc/link.h"

enum { PATIENCE_MS = 30000 };

static bool no_answer(struct error *err)
{
    return fail(err, ERR_SERVICE, "The router does not answer. Try: airlock down");
}

static bool ask_router(struct link *link, Pb__Fetching *fetching, struct arena *arena,
                       struct error *err)
{
    if (!link_is_up(link, PATIENCE_MS))
        return no_answer(err);
    Pb__Request request = PB__REQUEST__INIT;
    SET_BODY(request, PB__REQUEST__BODY_FETCHING, fetching, fetching);
    if (!link_send(link, &request, err))
        return false;
    zmq_pollitem_t item = { .socket = link->socket, .events = ZMQ_POLLIN };
    if (zmq.poll(&item, 1, PATIENCE_MS) != 1)
        return no_answer(err);
    const Pb__Reply *reply = link_receive(link, &pb__reply__descriptor, arena, err);
    if (reply == NULL)
        return false;
    if (reply->body_case == PB__REPLY__BODY_DONE)
        return true;
    if (reply->body_case != PB__REPLY__BODY_FAILURE)
        return no_answer(err);
    failure_to_error(reply->failure, err);
    return false;
}

bool record_fetch(Pb__Account *account, bool by_clock, struct error *err)
{
    uint8_t key[KEY_BYTES];
    if (!key_load("person/connect", key, err))
        return false;
    struct link link;
    bool ok = link_open(&link, key, err);
    sodium_memzero(key, sizeof key);
    if (!ok)
        return false;
    Pb__Fetching fetching = PB__FETCHING__INIT;
    fetching.account = account;
    fetching.by_clock = by_clock;
    struct arena arena = { 0 };
    ok = ask_router(&link, &fetching, &arena, err);
    arena_free(&arena);
    link_close(&link, 0);
    return ok;
}
