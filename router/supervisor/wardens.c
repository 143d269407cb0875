#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/process.h"
#include "router/supervisor/supervisor.h"

static void tell_router(struct supervisor *self, uint64_t job, const struct error *why)
{
    Pb__Failure failure = failure_from(why);
    Pb__Ended ended = PB__ENDED__INIT;
    ended.job = job;
    ended.failure = &failure;
    struct error err;
    if (!channel_send(self->channel, &ended, &err))
        error_report(&err); /* the main loop will see that the router has gone */
}

static Pb__Side model_side(Pb__Launch__Kind kind)
{
    if (kind == PB__LAUNCH__KIND__WORKER)
        return PB__SIDE__NO_SIDE;
    return kind == PB__LAUNCH__KIND__WEB_AGENT ? PB__SIDE__WEB : PB__SIDE__LOCAL;
}

static bool spawn_warden(const Pb__Launch *launch, pid_t *pid, struct error *err)
{
    int ends[2];
    if (!channel_pair(ends, err))
        return false;
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-warden"), NULL };
    struct spawn spawn = { argv, { -1, -1, STDERR_FILENO, ends[1] }, .fd_count = 4 };
    bool ok = channel_send(ends[0], launch, err) && process_spawn(&spawn, pid, err);
    close(ends[0]);
    close(ends[1]);
    return ok;
}

void warden_launch(struct supervisor *self, const Pb__Launch *launch)
{
    struct warden warden = { self->wardens, launch->job, 0, model_side(launch->kind) };
    struct error err;
    if ((warden.model_side == PB__SIDE__NO_SIDE ||
         model_server_ensure(self, warden.model_side, &err)) &&
        spawn_warden(launch, &warden.pid, &err)) {
        self->wardens = xcalloc(1, sizeof warden);
        *self->wardens = warden;
    } else {
        tell_router(self, launch->job, &err);
    }
}

static void unlist(struct warden **link)
{
    struct warden *warden = *link;
    *link = warden->next;
    free(warden);
}

/* The kernel then kills its cell and its brokers. The main loop reaps them all. */
void warden_stop(struct supervisor *self, uint64_t job)
{
    for (struct warden **link = &self->wardens; *link != NULL; link = &(*link)->next) {
        if ((*link)->job == job) {
            kill((*link)->pid, SIGKILL);
            unlist(link);
            return;
        }
    }
}

/* A warden waits to be stopped, so one that is still listed has crashed. */
void warden_reaped(struct supervisor *self, pid_t pid)
{
    for (struct warden **link = &self->wardens; *link != NULL; link = &(*link)->next) {
        if ((*link)->pid == pid) {
            struct error why;
            error_set(&why, ERR_SERVICE, "A part of Airlock stopped unexpectedly. Try again.",
                      "warden");
            tell_router(self, (*link)->job, &why);
            unlist(link);
            return;
        }
    }
}

void wardens_fail(struct supervisor *self, Pb__Side side, const struct error *why)
{
    for (const struct warden *warden = self->wardens; warden != NULL; warden = warden->next)
        if (warden->model_side == side)
            tell_router(self, warden->job, why);
}
