/* The supervisor is a subreaper: a process whose parent dies becomes its child. So its children are
 * those that it started, and whatever a killed warden has left behind. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "base/files.h"
#include "router/supervisor/supervisor.h"

static bool is_wanted(const struct supervisor *self, pid_t pid)
{
    const pid_t own[] = { self->router,    self->spare.pid,      self->spare_scanner.pid,
                          self->eraser,    self->background.pid, self->idle_link.link.pid,
                          self->intake.pid };
    for (size_t i = 0; i < COUNT(own); i++)
        if (pid == own[i])
            return true;
    for (const struct warden *warden = self->wardens; warden != NULL; warden = warden->next)
        if (pid == warden->pid || pid == warden->far.link.pid)
            return true;
    for (size_t i = 0; i < COUNT(self->servers.of); i++)
        if (pid == self->servers.of[i].pid)
            return true;
    return false;
}

/* A cell that bubblewrap is still setting up does not yet die with its parent. It falls to us. */
static void kill_orphans(const struct supervisor *self)
{
    struct buf children = { 0 };
    struct error err;
    if (!file_read("/proc/thread-self/children", MIB, &children, &err))
        buf_truncate(&children, 0);
    struct slice rest = buf_slice(&children);
    struct slice number;
    while (slice_split(&rest, ' ', &number)) {
        pid_t pid = (pid_t)strtol(number.ptr, NULL, 10);
        if (pid > 0 && !is_wanted(self, pid))
            kill(pid, SIGKILL);
    }
    buf_free(&children);
}

static void child_ended(struct supervisor *self, pid_t pid, int status)
{
    if (pid == self->router)
        self->router = 0;
    far_links_reaped(self, pid);
    spare_reaped(self, pid);
    warden_reaped(self, pid);
    eraser_reaped(self, pid, status);
    background_reaped(&self->background, pid, status);
    if (intake_clock_reaped(&self->intake, pid))
        background_hasten(&self->background);
    struct error why;
    Pb__Side without_model = model_servers_reaped(&self->servers, pid, &why);
    if (without_model != PB__SIDE__NO_SIDE)
        wardens_fail(self, without_model, &why);
}

void children_reap(struct supervisor *self)
{
    for (;;) {
        int status;
        pid_t pid = waitpid(-1, &status, WNOHANG);
        if (pid <= 0)
            break;
        child_ended(self, pid, status);
    }
    kill_orphans(self);
}

void children_end(struct supervisor *self)
{
    router_stop(self);
    process_end(&self->spare.pid);
    process_end(&self->spare_scanner.pid);
    far_links_close(self);
    process_end(&self->background.pid);
    process_end(&self->intake.pid);
    model_servers_stop(&self->servers);
    /* Each one that dies may leave us children of its own. */
    do
        kill_orphans(self);
    while (wait(NULL) > 0);
}
