/* Starting and ending the warden of each stage. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/stage_settings.h"
#include "router/supervisor/supervisor.h"
#include "schemas/launch.h"

static void tell_ended(struct supervisor *self, uint64_t job, const struct error *why)
{
    Pb__Failure failure = failure_from(why);
    Pb__FromSupervisor news = PB__FROM_SUPERVISOR__INIT;
    news.news = PB__FROM_SUPERVISOR__NEWS__WARDEN_ENDED;
    news.job = job;
    news.failure = &failure;
    router_tell(self, &news);
}

/* Loading a warden's libraries takes half as long as building a cell, so one is started ahead. It
 * has no key and no side until it is sent a Launch. */
static bool start_spare(struct supervisor *self, struct error *err)
{
    if (self->spare > 0)
        return true;
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-warden"), NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO } };
    return channel_spawn(spawn, &self->spare, &self->spare_channel, err);
}

void warden_prepare(struct supervisor *self)
{
    struct error later; /* the next launch tries again, and reports it */
    start_spare(self, &later);
}

static void let_go_of_spare(struct supervisor *self)
{
    self->spare = 0;
    fd_close(&self->spare_channel);
}

/* The servers outlast the stage, but they are started with its settings. */
static bool start_model_servers(struct supervisor *self, const Pb__Launch *launch,
                                struct error *err)
{
    if (!stage_settings_enter(launch_settings(launch), err))
        return false;
    struct arena arena = { 0 };
    struct settings settings;
    bool ok = settings_in_force(&settings, &arena, err);
    if (ok)
        ok = model_servers_ensure(&self->servers, wardens_at_work(self), launch->stage, &settings,
                                  err);
    stage_settings_leave();
    arena_free(&arena);
    return ok;
}

static bool hand_to_spare(struct supervisor *self, const Pb__Launch *launch, struct error *err)
{
    bool needs_model = launch_side(launch->stage) != PB__SIDE__NO_SIDE;
    if (needs_model && !start_model_servers(self, launch, err))
        return false;
    if (!start_spare(self, err))
        return false;
    return channel_send(self->spare_channel, launch, err);
}

void warden_launch(struct supervisor *self, const Pb__Launch *launch)
{
    Pb__Side side = launch_side(launch->stage);
    struct error err;
    if (!hand_to_spare(self, launch, &err)) {
        tell_ended(self, launch->job, &err);
        return;
    }
    struct warden *warden = xcalloc(1, sizeof *warden);
    warden->job = launch->job;
    warden->pid = self->spare;
    warden->model_side = side;
    warden->next = self->wardens;
    self->wardens = warden;
    let_go_of_spare(self);
    if (side == PB__SIDE__NO_SIDE) /* a worker is quick, and another stage often follows */
        warden_prepare(self);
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
    if (pid == self->spare)
        let_go_of_spare(self);
    for (struct warden **link = &self->wardens; *link != NULL; link = &(*link)->next) {
        if ((*link)->pid == pid) {
            struct error why;
            error_set(&why, ERR_SERVICE, "A part of Airlock stopped unexpectedly. Try again.",
                      "warden");
            tell_ended(self, (*link)->job, &why);
            unlist(link);
            return;
        }
    }
}

struct sides_at_work wardens_at_work(const struct supervisor *self)
{
    struct sides_at_work at_work = { 0 };
    for (const struct warden *warden = self->wardens; warden != NULL; warden = warden->next) {
        if (warden->model_side == PB__SIDE__WEB)
            at_work.web = true;
        if (warden->model_side == PB__SIDE__LOCAL)
            at_work.local = true;
    }
    return at_work;
}

void wardens_fail(struct supervisor *self, Pb__Side side, const struct error *why)
{
    for (const struct warden *warden = self->wardens; warden != NULL; warden = warden->next)
        if (warden->model_side == side)
            tell_ended(self, warden->job, why);
}
