/* Starting and ending the warden of each stage. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>

#include "base/bound.h"
#include "base/files.h"
#include "base/handing.h"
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

/* Starts the model servers that the stage needs. They outlast it, but are started with its
 * settings. A web stage on another machine needs none, and `*far_command` then says how to reach
 * that. */
static bool prepare(struct supervisor *self, const Pb__Launch *launch, struct warden *warden,
                    const char **far_command, struct arena *arena, struct error *err)
{
    if (!stage_settings_enter(launch_settings(launch), err))
        return false;
    struct settings settings;
    bool ok = settings_in_force(&settings, arena, err);
    if (ok)
        warden->idle_ms = settings_number(&settings, "model.idle_seconds") * 1000;
    if (ok && launch->stage == PB__STAGE_KIND__WEB_AGENT && web_is_far(&settings))
        *far_command = settings_text(&settings, "web.remote_command");
    else if (ok)
        ok = model_servers_ensure(&self->servers, wardens_at_work(self), launch->stage, &settings,
                                  err);
    stage_settings_leave();
    return ok;
}

static bool launch_with_link(struct supervisor *self, Pb__Launch launch, const char *command,
                             int channel, struct warden *warden, struct error *err)
{
    bool is_new;
    if (!far_links_take(self, command, &warden->far, &is_new, err))
        return false;
    launch.link = is_new ? PB__LAUNCH__LINK__NEW_TO_FAR : PB__LAUNCH__LINK__OPEN_TO_FAR;
    warden->model_side = PB__SIDE__NO_SIDE;
    warden->channel = fcntl(channel, F_DUPFD_CLOEXEC, 0);
    if (!channel_send(channel, &launch, err))
        return false;
    const struct far_link *link = &warden->far.link;
    if (!hand_over(channel, link->fd) || !hand_over(channel, link->log))
        return fail(err, ERR_SERVICE, "A part of Airlock stopped unexpectedly. Try again.");
    return true;
}

static bool hand_to_spare(struct supervisor *self, const Pb__Launch *launch, struct warden *warden,
                          struct arena *arena, struct error *err)
{
    const char *far_command = NULL;
    bool is_agent = warden->model_side != PB__SIDE__NO_SIDE;
    if (is_agent && !prepare(self, launch, warden, &far_command, arena, err))
        return false;
    struct spare *spare = spare_for(self, launch->stage, err);
    if (spare == NULL)
        return false;
    bool was_sent;
    if (far_command != NULL)
        was_sent = launch_with_link(self, *launch, far_command, spare->channel, warden, err);
    else
        was_sent = channel_send(spare->channel, launch, err);
    if (!was_sent)
        return false;
    warden->pid = spare->pid;
    spare_let_go(spare);
    return true;
}

void warden_launch(struct supervisor *self, const Pb__Launch *launch)
{
    struct warden *warden = xcalloc(1, sizeof *warden);
    warden->job = launch->job;
    warden->stage = launch->stage;
    warden->model_side = launch_side(launch->stage);
    struct arena arena = { 0 };
    struct error err;
    bool ok = hand_to_spare(self, launch, warden, &arena, &err);
    arena_free(&arena);
    if (!ok) {
        far_links_give_back(self, warden);
        free(warden);
        tell_ended(self, launch->job, &err);
        return;
    }
    warden->next = self->wardens;
    self->wardens = warden;
    if (launch_side(launch->stage) ==
        PB__SIDE__NO_SIDE) /* it is quick, and another often follows */
        spare_prepare(self);
    if (launch->stage == PB__STAGE_KIND__SCANNER)
        spare_forecast_web_turn(self, launch);
}

struct warden *warden_of(struct supervisor *self, uint64_t job)
{
    for (struct warden *warden = self->wardens; warden != NULL; warden = warden->next)
        if (warden->job == job)
            return warden;
    return NULL;
}

static void unlist(struct supervisor *self, struct warden **link)
{
    struct warden *warden = *link;
    *link = warden->next;
    far_links_give_back(self, warden);
    free(warden);
}

/* The kernel then kills its cell and its brokers. The main loop reaps them all. */
void warden_stop(struct supervisor *self, uint64_t job)
{
    for (struct warden **link = &self->wardens; *link != NULL; link = &(*link)->next) {
        if ((*link)->job == job) {
            kill((*link)->pid, SIGKILL);
            unlist(self, link);
            return;
        }
    }
}

/* The scanner is renewed by web turns alone, so whether one waits never depends on local work. */
void warden_retire(struct supervisor *self, uint64_t job)
{
    const struct warden *warden = warden_of(self, job);
    if (warden == NULL)
        return;
    if (warden->stage == PB__STAGE_KIND__WEB_AGENT)
        spare_order_scanner(self, warden->idle_ms);
    if (self->spare.pid == 0)
        spare_order(&self->spare);
    warden_stop(self, job);
}

/* A warden waits to be stopped, so one that is still listed has crashed. */
void warden_reaped(struct supervisor *self, pid_t pid)
{
    for (struct warden **link = &self->wardens; *link != NULL; link = &(*link)->next) {
        if ((*link)->pid == pid) {
            struct error why;
            error_set(&why, ERR_SERVICE, "A part of Airlock stopped unexpectedly. Try again.",
                      "warden");
            tell_ended(self, (*link)->job, &why);
            unlist(self, link);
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
