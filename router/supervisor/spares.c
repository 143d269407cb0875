/* Loading a warden's libraries takes half as long as building a cell, so wardens are started ahead.
 * A spare has no key and no side until it is sent a Launch. */
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "router/supervisor/supervisor.h"

/* A new spare waits this long, so that it does not slow the last steps of the turn before. */
enum { REST_MS = 10 };

static bool start(struct spare *spare, const char *option, struct error *err)
{
    if (spare->pid > 0)
        return true;
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-warden"), option, NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO } };
    return channel_spawn(spawn, &spare->pid, &spare->channel, err);
}

void spare_order(struct spare *spare)
{
    spare->due_ms = clock_ms() + REST_MS;
}

/* A cell takes memory, and can keep a drive mounted that the person has unmounted. */
void spare_order_scanner(struct supervisor *self, int64_t idle_ms)
{
    spare_order(&self->spare_scanner);
    self->spare_scanner.until_ms = clock_ms() + idle_ms;
}

/* Starts or ends it if that is due, and gives its next deadline. */
static int64_t tick(struct spare *spare, const char *option)
{
    int64_t now = clock_ms();
    if (spare->due_ms > now)
        return spare->due_ms;
    if (spare->due_ms != 0) {
        spare->due_ms = 0;
        struct error later; /* the next launch tries again, and reports it */
        start(spare, option, &later);
    }
    if (spare->pid == 0 || spare->until_ms == 0)
        return INT64_MAX;
    if (spare->until_ms > now)
        return spare->until_ms;
    kill(spare->pid, SIGKILL); /* the main loop reaps it */
    spare_let_go(spare);
    return INT64_MAX;
}

int64_t spares_tick(struct supervisor *self)
{
    int64_t plain_ms = tick(&self->spare, NULL);
    int64_t scanner_ms = tick(&self->spare_scanner, "--scanner");
    if (plain_ms < scanner_ms)
        return plain_ms;
    return scanner_ms;
}

void spare_prepare(struct supervisor *self)
{
    struct error later; /* the next launch tries again, and reports it */
    start(&self->spare, NULL, &later);
}

void spare_forecast_web_turn(struct supervisor *self, const Pb__Launch *scan)
{
    Pb__Launch forecast = PB__LAUNCH__INIT;
    forecast.is_forecast = true;
    forecast.settings = scan->settings;
    forecast.n_settings = scan->n_settings;
    struct error gone;
    if (self->spare.pid > 0 && !channel_send(self->spare.channel, &forecast, &gone))
        spare_let_go(&self->spare);
}

struct spare *spare_for(struct supervisor *self, Pb__StageKind stage, struct error *err)
{
    if (stage == PB__STAGE_KIND__SCANNER && self->spare_scanner.pid > 0)
        return &self->spare_scanner;
    if (!start(&self->spare, NULL, err))
        return NULL;
    return &self->spare;
}

void spare_let_go(struct spare *spare)
{
    spare->pid = 0;
    fd_close(&spare->channel);
}

void spare_reaped(struct supervisor *self, pid_t pid)
{
    if (pid == self->spare.pid)
        spare_let_go(&self->spare);
    if (pid == self->spare_scanner.pid)
        spare_let_go(&self->spare_scanner);
}
