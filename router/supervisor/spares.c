/* Loading a warden's libraries takes half as long as building a cell, so wardens are started ahead.
 * A spare has no key and no side until it is sent a Launch. */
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

static int64_t start_if_due(struct spare *spare, const char *option)
{
    if (spare->due_ms == 0)
        return INT64_MAX;
    if (spare->due_ms > clock_ms())
        return spare->due_ms;
    spare->due_ms = 0;
    struct error later; /* the next launch tries again, and reports it */
    start(spare, option, &later);
    return INT64_MAX;
}

int64_t spares_tick(struct supervisor *self)
{
    int64_t plain_ms = start_if_due(&self->spare, NULL);
    int64_t scanner_ms = start_if_due(&self->spare_scanner, "--scanner");
    if (plain_ms < scanner_ms)
        return plain_ms;
    return scanner_ms;
}

void spare_prepare(struct supervisor *self)
{
    struct error later; /* the next launch tries again, and reports it */
    start(&self->spare, NULL, &later);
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
