/* The supervisor's end of its channel to the router. */
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "router/supervisor/supervisor.h"

enum { STOP_MS = 10000 };

static bool await_ready(int channel, struct arena *arena, struct error *err)
{
    const Pb__ToSupervisor *news =
        channel_receive(channel, &pb__to_supervisor__descriptor, MIB, arena, err);
    if (news == NULL)
        return false;
    if (news->body_case == PB__TO_SUPERVISOR__BODY_FAILURE) {
        failure_to_error(news->failure, err);
        return false;
    }
    if (news->body_case != PB__TO_SUPERVISOR__BODY_READY)
        return fail(err, ERR_PROTOCOL, "The router gave an order before it was ready.");
    return true;
}

bool router_start(struct supervisor *self, struct error *err)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-router"), NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO } };
    if (!channel_spawn(spawn, &self->router, &self->channel, err))
        return false;
    struct arena arena = { 0 };
    bool ready = await_ready(self->channel, &arena, err);
    arena_free(&arena);
    return ready;
}

/* The router stores what its jobs have so far when its channel closes. Keys die with it. */
void router_stop(struct supervisor *self)
{
    while (self->wardens != NULL)
        warden_stop(self, self->wardens->job);
    process_end(&self->eraser); /* the next router asks again */
    if (self->router > 0 && shutdown(self->channel, SHUT_WR) == 0) {
        struct pollfd hung_up = { .fd = self->channel };
        poll(&hung_up, 1, STOP_MS);
    }
    process_end(&self->router);
    fd_close(&self->channel);
}

static void obey(struct supervisor *self, const Pb__ToSupervisor *order)
{
    switch (order->body_case) {
    case PB__TO_SUPERVISOR__BODY_LAUNCH:
        warden_launch(self, order->launch);
        break;
    case PB__TO_SUPERVISOR__BODY_STOP:
        warden_retire(self, order->stop);
        break;
    case PB__TO_SUPERVISOR__BODY_STOP_LOCAL_MODEL:
        model_servers_abort_local(&self->servers, wardens_at_work(self));
        break;
    case PB__TO_SUPERVISOR__BODY_PAUSE:
        warden_pause(self, order->pause);
        break;
    case PB__TO_SUPERVISOR__BODY_RESUME:
        warden_resume(self, order->resume);
        break;
    case PB__TO_SUPERVISOR__BODY_ERASE:
        eraser_start(self, order->erase);
        break;
    default:
        break;
    }
}

bool router_hear(struct supervisor *self)
{
    struct arena arena = { 0 };
    struct error err;
    const Pb__ToSupervisor *order =
        channel_receive(self->channel, &pb__to_supervisor__descriptor, WIRE_MAX, &arena, &err);
    bool heard = order != NULL;
    if (heard)
        obey(self, order);
    arena_free(&arena);
    return heard;
}

void router_tell(struct supervisor *self, const Pb__FromSupervisor *news)
{
    struct error err;
    if (!channel_send(self->channel, news, &err))
        error_report(&err); /* the main loop will see that the router has gone */
}
