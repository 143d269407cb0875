#include "agents/cell/sharing/round.h"

#include <poll.h>
#include <unistd.h>

#include "agents/cell/sharing/embedder.h"
#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/handing.h"
#include "ipc/channel.h"

enum { POLL_MS = 10, WIND_UP_MS = 600000 };

struct attendant {
    const struct round *round;
    struct indexer *indexer;
    struct arena *arena;
    struct embedder embedder;
    bool embedding; /* the embedder owes us an answer */
    Pb__Failure *embedder_failure;
    int64_t stopped_at; /* 0 until the indexer was told to stop */
    Pb__IndexResult *result;
};

static bool start_indexer(struct indexer *indexer, int lock, struct error *err)
{
    int door[2], handing[2];
    if (!channel_pair(door, err) || !channel_pair(handing, err))
        return false;
    indexer->door = door[0];
    indexer->handing = handing[0];
    /* The cell's output is the lock, so that it stays held until a killed indexer is truly gone. */
    struct cell cell = { .profile = "indexer",
                         .argv = (const char *[]){ "/airlock/indexer", NULL },
                         .in = handing[1],
                         .out = lock,
                         .errors = -1,
                         .door = door[1] };
    bool ok = cell_start(&cell, &indexer->pid, err);
    close(door[1]);
    close(handing[1]);
    return ok;
}

/* Closes `fd`. */
static bool hand(struct indexer *indexer, int fd, struct error *err)
{
    bool ok = hand_over(indexer->handing, fd);
    fd_close(&fd);
    if (!ok)
        return fail(err, ERR_SERVICE, "Indexing your files stopped unexpectedly. Try again.");
    return true;
}

static bool begin(struct indexer *indexer, const struct round *round, struct error *err)
{
    if (indexer->pid == 0 && !start_indexer(indexer, round->lock, err))
        return false;
    Pb__IndexRound wanted = round->order;
    Pb__IndexOrder order = PB__INDEX_ORDER__INIT;
    SET_BODY(order, PB__INDEX_ORDER__BODY_ROUND, round, &wanted);
    int manifest;
    if (!fd_from_bytes(&manifest, buf_slice(&round->manifest->bytes), err))
        return false;
    if (!hand(indexer, manifest, err))
        return false;
    return channel_send(indexer->door, &order, err);
}

static bool pass_on(struct attendant *self, Pb__ModelEvent *event, struct error *err)
{
    if (event->body_case == PB__MODEL_EVENT__BODY_FAILURE)
        self->embedder_failure = codec_copy(event->failure, self->arena);
    Pb__IndexOrder order = PB__INDEX_ORDER__INIT;
    SET_BODY(order, PB__INDEX_ORDER__BODY_EMBEDDED, embedded, event);
    return channel_send(self->indexer->door, &order, err);
}

static bool pass_on_failure(struct attendant *self, const struct error *why, struct error *err)
{
    Pb__Failure failure = failure_from(why);
    Pb__ModelEvent event = PB__MODEL_EVENT__INIT;
    SET_BODY(event, PB__MODEL_EVENT__BODY_FAILURE, failure, &failure);
    return pass_on(self, &event, err);
}

static bool ask_embedder(struct attendant *self, const Pb__Embed *untrusted, struct error *err)
{
    if (!self->round->order.embed || self->embedding)
        return fail(err, ERR_PROTOCOL, "The indexer asked for the embedder out of turn.");
    if (self->stopped_at != 0)
        return true;
    struct error why;
    if (self->embedder.broker == 0 && !embedder_start(&self->embedder, self->round->settings, &why))
        return pass_on_failure(self, &why, err);
    /* If the broker has ended, its last word says why, and hear_embedder() reads that. */
    self->embedding = true;
    if (!channel_send(self->embedder.channel, untrusted, &why))
        error_report(&why);
    return true;
}

static bool hear_embedder(struct attendant *self, struct arena *arena, struct error *err)
{
    struct error why;
    self->embedding = false;
    Pb__ModelEvent *event = channel_receive(self->embedder.channel, &pb__model_event__descriptor,
                                            WIRE_MAX, arena, &why);
    if (event == NULL)
        return pass_on_failure(self, &why, err);
    return pass_on(self, event, err);
}

static bool take_result(struct attendant *self, const Pb__IndexResult *untrusted, struct error *err)
{
    if (untrusted->status == NULL || untrusted->states.len != self->round->manifest->count)
        return fail(err, ERR_PROTOCOL, "The indexer gave a malformed result.");
    self->result = codec_copy(untrusted, self->arena);
    self->result->status->embedder_failure = self->embedder_failure;
    return true;
}

static bool hear_indexer(struct attendant *self, struct arena *arena, struct error *err)
{
    const struct round *round = self->round;
    const Pb__IndexEvent *untrusted =
        channel_receive(self->indexer->door, &pb__index_event__descriptor, WIRE_MAX, arena, err);
    if (untrusted == NULL)
        return false;
    switch (untrusted->body_case) {
    case PB__INDEX_EVENT__BODY_WANTS_FILE:
        if (!hand(self->indexer, manifest_open(round->manifest, untrusted->wants_file), err))
            return false;
        return hand(self->indexer, manifest_passwords(round->manifest, untrusted->wants_file), err);
    case PB__INDEX_EVENT__BODY_EMBED:
        return ask_embedder(self, untrusted->embed, err);
    case PB__INDEX_EVENT__BODY_STATUS:
        untrusted->status->embedder_failure = self->embedder_failure;
        return round->show(round->context, untrusted->status, err);
    case PB__INDEX_EVENT__BODY_RESULT:
        return take_result(self, untrusted->result, err);
    case PB__INDEX_EVENT__BODY_FAILURE:
        return fail_with(err, ERR_STORE,
                         "The index of your files could not be written. Free some disk space and "
                         "try again.",
                         "%s", untrusted->failure->detail);
    default:
        return fail(err, ERR_PROTOCOL, "The indexer sent a message that is not its to send.");
    }
}

static bool stop_if_due(struct attendant *self, struct error *err)
{
    if (self->stopped_at != 0 && clock_ms() > self->stopped_at + WIND_UP_MS)
        return fail(err, ERR_LIMIT, "Indexing took too long. Run: airlock files");
    if (self->stopped_at != 0 || !self->round->must_stop(self->round->context))
        return true;
    self->stopped_at = clock_ms();
    self->embedding = false; /* the batch in hand is a fraction of a second's work */
    Pb__IndexOrder order = PB__INDEX_ORDER__INIT;
    SET_BODY(order, PB__INDEX_ORDER__BODY_STOP, stop, EMPTY);
    return channel_send(self->indexer->door, &order, err);
}

static bool step(struct attendant *self, struct error *err)
{
    if (!stop_if_due(self, err))
        return false;
    struct pollfd items[] = { { self->indexer->door, POLLIN, 0 }, { -1, POLLIN, 0 } };
    if (self->embedding)
        items[1].fd = self->embedder.channel;
    if (poll(items, COUNT(items), POLL_MS) <= 0)
        return true;
    struct arena arena = { 0 };
    bool ok;
    if (items[1].revents != 0)
        ok = hear_embedder(self, &arena, err);
    else
        ok = hear_indexer(self, &arena, err);
    arena_free(&arena);
    return ok;
}

Pb__IndexResult *round_run(struct indexer *indexer, const struct round *round, struct arena *arena,
                           struct error *err)
{
    struct attendant self = { .round = round, .indexer = indexer, .arena = arena };
    bool ok = begin(indexer, round, err);
    while (ok && self.result == NULL)
        ok = step(&self, err);
    embedder_stop(&self.embedder);
    return ok ? self.result : NULL;
}
