/* airlock-supervisor: one for each home, by a lock that it holds while it lives.
 *
 * On descriptor 3 it tells whoever started it `ready` or `failure`. If another supervisor has the
 * lock, it just closes it. Run without that descriptor, as by systemd, it reports on standard
 * error. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "router/supervisor/supervisor.h"

enum { STARTER_FD = 3 };

static bool take_lock(bool *taken, struct error *err)
{
    const char *path = path_in(PLACE_STATE, "run/lock");
    if (!folder_make(path_in(PLACE_STATE, "run"), err))
        return false;
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    *taken = fd >= 0 && fcntl(fd, F_SETLK, &(struct flock){ .l_type = F_WRLCK }) == 0;
    return *taken || (fd >= 0 && (errno == EAGAIN || errno == EACCES)) ||
           fail_errno(err, ERR_STORE,
                      "Airlock cannot write to its state folder. Check its permissions, and that "
                      "the disk is not full or read-only.",
                      path);
}

/* If the walls cannot be built, nothing starts. */
static bool try_walls(struct error *err)
{
    struct cell cell = { "bare", NULL, (const char *[]){ "true", NULL }, -1, -1, -1, -1 };
    pid_t pid;
    bool ok = cell_start(&cell, &pid, err);
    process_end(&pid);
    return ok;
}

static bool start_router(struct supervisor *self, struct error *err)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-router"), NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO } };
    if (!channel_spawn(spawn, &self->router, &self->channel, err))
        return false;
    struct arena arena = { 0 };
    Pb__ToSupervisor *news =
        channel_receive(self->channel, &pb__to_supervisor__descriptor, MIB, &arena, err);
    bool ok = news != NULL && news->body_case == PB__TO_SUPERVISOR__BODY_READY;
    if (news != NULL && news->body_case == PB__TO_SUPERVISOR__BODY_FAILURE)
        failure_to_error(news->failure, err);
    arena_free(&arena);
    return ok;
}

void router_tell(struct supervisor *self, const Pb__FromSupervisor *news)
{
    struct error err;
    if (!channel_send(self->channel, news, &err))
        error_report(&err); /* the main loop will see that the router has gone */
}

/* The router stores what its jobs have so far when its channel closes. Keys die with it. */
static void stop_router(struct supervisor *self)
{
    while (self->wardens != NULL)
        warden_stop(self, self->wardens->job);
    process_end(&self->eraser); /* the next router asks again */
    if (self->router > 0 && shutdown(self->channel, SHUT_WR) == 0)
        poll(&(struct pollfd){ .fd = self->channel }, 1, 10000); /* until it hangs up */
    process_end(&self->router);
    fd_close(&self->channel);
}

static void obey(struct supervisor *self, const Pb__ToSupervisor *order)
{
    if (order->body_case == PB__TO_SUPERVISOR__BODY_LAUNCH) {
        warden_launch(self, order->launch);
    } else if (order->body_case == PB__TO_SUPERVISOR__BODY_STOP) {
        warden_stop(self, order->stop);
        warden_prepare(self);
    } else if (order->body_case == PB__TO_SUPERVISOR__BODY_STOP_LOCAL_MODEL) {
        model_servers_abort_local(&self->servers, wardens_at_work(self));
    } else if (order->body_case == PB__TO_SUPERVISOR__BODY_ERASE) {
        eraser_start(self, order->erase);
    }
}

static bool hear_router(struct supervisor *self)
{
    struct arena arena = { 0 };
    struct error err;
    Pb__ToSupervisor *order =
        channel_receive(self->channel, &pb__to_supervisor__descriptor, WIRE_MAX, &arena, &err);
    if (order != NULL)
        obey(self, order);
    arena_free(&arena);
    return order != NULL;
}

static bool is_wanted(const struct supervisor *self, pid_t pid)
{
    bool wanted = pid == self->router || pid == self->spare || pid == self->background.pid;
    wanted |= pid == self->eraser;
    for (const struct warden *warden = self->wardens; warden != NULL; warden = warden->next)
        wanted |= pid == warden->pid;
    for (size_t i = 0; i < COUNT(self->servers.of); i++)
        wanted |= pid == self->servers.of[i].pid;
    return wanted;
}

/* A cell that bubblewrap is still setting up does not yet die with its parent. It falls to us. */
static void kill_orphans(const struct supervisor *self)
{
    struct buf children = { 0 };
    struct error err;
    bool listed = file_read("/proc/thread-self/children", MIB, &children, &err);
    for (char *at = children.ptr; listed && children.len > 0;) {
        pid_t pid = (pid_t)strtol(at, &at, 10);
        if (pid <= 0)
            break;
        if (!is_wanted(self, pid))
            kill(pid, SIGKILL);
    }
    buf_free(&children);
}

/* False for a signal that asks us to stop. */
static bool hear_signal(struct supervisor *self, int signals)
{
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof info) != sizeof info || info.ssi_signo != SIGCHLD)
        return false;
    for (;;) {
        int status;
        pid_t pid = waitpid(-1, &status, WNOHANG);
        if (pid <= 0)
            break;
        if (pid == self->router)
            self->router = 0;
        warden_reaped(self, pid);
        eraser_reaped(self, pid, status);
        struct error why;
        Pb__Side lost = model_servers_reaped(&self->servers, pid, &why);
        if (lost != PB__SIDE__NO_SIDE)
            wardens_fail(self, lost, &why);
        background_reaped(&self->background, pid, status);
    }
    kill_orphans(self);
    return true;
}

static void hear_of_edit(struct supervisor *self)
{
    background_settings_changed(&self->background);
    Pb__FromSupervisor news = PB__FROM_SUPERVISOR__INIT;
    news.news = PB__FROM_SUPERVISOR__NEWS__SETTINGS_EDITED;
    router_tell(self, &news);
}

/* Gives the time when more will be. */
static int64_t do_what_is_due(struct supervisor *self)
{
    int64_t servers_ms = model_servers_expire(&self->servers, wardens_at_work(self));
    int64_t index_ms = background_schedule(&self->background, self->wardens != NULL);
    return servers_ms < index_ms ? servers_ms : index_ms;
}

static bool serve(struct supervisor *self, int signals, struct error *err)
{
    for (int64_t started = clock_ms();;) {
        struct pollfd items[] = { { .fd = signals, .events = POLLIN },
                                  { .fd = self->channel, .events = POLLIN },
                                  { .fd = self->background.settings_watch, .events = POLLIN } };
        if (poll(items, COUNT(items), clock_until(do_what_is_due(self))) <= 0)
            continue;
        if (items[2].revents)
            hear_of_edit(self);
        if (items[0].revents && !hear_signal(self, signals))
            return true;
        if (items[1].revents && !hear_router(self)) {
            stop_router(self);
            clock_sleep(clock_until(started + 200)); /* one that keeps dying must not spin */
            started = clock_ms();
            if (!start_router(self, err))
                return false;
        }
    }
}

static bool open_signals(int *signals, struct error *err)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, SIGTERM);
    sigaddset(&wanted, SIGINT);
    sigaddset(&wanted, SIGHUP);
    /* As a subreaper we collect what a killed warden leaves. */
    return (sigprocmask(SIG_BLOCK, &wanted, NULL) == 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 &&
            (*signals = signalfd(-1, &wanted, SFD_CLOEXEC)) >= 0) ||
           fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.", "signalfd");
}

static void tell_starter(const struct error *failure)
{
    Pb__ToSupervisor news = PB__TO_SUPERVISOR__INIT;
    Pb__Failure why = PB__FAILURE__INIT;
    SET_BODY(news, PB__TO_SUPERVISOR__BODY_READY, ready, EMPTY);
    if (failure != NULL) {
        why = failure_from(failure);
        SET_BODY(news, PB__TO_SUPERVISOR__BODY_FAILURE, failure, &why);
    }
    struct error err;
    if (!channel_send(STARTER_FD, &news, &err) && failure != NULL)
        error_report(failure);
    close(STARTER_FD);
}

int main(void)
{
    static struct supervisor self = { .channel = -1, .spare_channel = -1 };
    struct error err;
    int signals = -1;
    bool ours = false, has_starter = fcntl(STARTER_FD, F_GETFD) >= 0; /* before we open anything */
    bool ok = process_init(&err) && open_signals(&signals, &err) && take_lock(&ours, &err);
    if (ok && !ours && has_starter)
        return 0;
    if (ok && !ours)
        ok = fail(&err, ERR_BUSY, "Airlock is already running. Stop it first with: airlock down");
    ok = ok && try_walls(&err) && background_open(&self.background, &err);
    ok = ok && start_router(&self, &err);
    if (has_starter)
        tell_starter(ok ? NULL : &err);
    else if (!ok)
        error_report(&err);
    if (ok && !(ok = serve(&self, signals, &err)))
        error_report(&err);
    stop_router(&self);
    process_end(&self.spare);
    process_end(&self.background.pid);
    model_servers_stop(&self.servers);
    do /* so that nothing of ours runs once the lock is free */
        kill_orphans(&self);
    while (wait(NULL) > 0);
    return !ok;
}
