/* airlock-supervisor: one for each home, by a lock that it holds while it lives.
 *
 * On descriptor 3 it tells whoever started it `ready` or `failure`. If another supervisor has the
 * lock, it just closes it. Run without that descriptor, as by systemd, it reports on standard
 * error. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/clock.h"
#include "base/exchange.h"
#include "base/files.h"
#include "base/history.h"
#include "base/paths.h"
#include "base/process.h"
#include "router/supervisor/supervisor.h"

enum { STARTER_FD = 3 };
/* The least time between two starts of the router, so that one that keeps dying does not spin. */
enum { RESTART_MS = 200 };

static bool cannot_watch(struct error *err)
{
    return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.", "signalfd");
}

/* These signals then arrive on a descriptor, and we hear of the end of every descendant. */
static bool open_signals(int *signals, struct error *err)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, SIGTERM);
    sigaddset(&wanted, SIGINT);
    sigaddset(&wanted, SIGHUP);
    if (sigprocmask(SIG_BLOCK, &wanted, NULL) != 0)
        return cannot_watch(err);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return cannot_watch(err);
    *signals = signalfd(-1, &wanted, SFD_CLOEXEC);
    if (*signals < 0)
        return cannot_watch(err);
    return true;
}

static bool cannot_lock(const char *path, struct error *err)
{
    return fail_errno(err, ERR_STORE,
                      "Airlock cannot write to its state folder. Check its permissions, and that "
                      "the disk is not full or read-only.",
                      path);
}

/* Held until we exit. `*running` is set if it fails because another supervisor has it. */
static bool take_lock(bool *running, struct error *err)
{
    if (!folder_make(path_in(PLACE_STATE, "run"), err))
        return false;
    const char *path = path_in(PLACE_STATE, "run/lock");
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return cannot_lock(path, err);
    struct flock whole_file = { .l_type = F_WRLCK };
    if (fcntl(fd, F_SETLK, &whole_file) == 0)
        return true;
    if (errno != EAGAIN && errno != EACCES)
        return cannot_lock(path, err);
    *running = true;
    return fail(err, ERR_BUSY, "Airlock is already running. Stop it first with: airlock down");
}

/* If the walls cannot be built, nothing starts. */
static bool try_walls(struct error *err)
{
    const char *argv[] = { "true", NULL };
    struct cell cell = {
        .profile = "bare", .argv = argv, .in = -1, .out = -1, .errors = -1, .door = -1
    };
    pid_t pid;
    bool built = cell_start(&cell, &pid, err);
    process_end(&pid);
    return built;
}

static bool start(struct supervisor *self, int *signals, bool *running, struct error *err)
{
    if (!process_init(err))
        return false;
    if (!open_signals(signals, err))
        return false;
    if (!take_lock(running, err))
        return false;
    if (!exchange_settle(err))
        return false;
    if (!try_walls(err))
        return false;
    if (!background_open(&self->background, err))
        return false;
    if (!router_start(self, err))
        return false;
    struct error later; /* the next start tries again */
    if (!history_mark(path_in(PLACE_STATE, ""), &later))
        error_report(&later);
    return true;
}

static void tell_starter_ready(void)
{
    Pb__ToSupervisor news = PB__TO_SUPERVISOR__INIT;
    SET_BODY(news, PB__TO_SUPERVISOR__BODY_READY, ready, EMPTY);
    struct error unsent;
    if (!channel_send(STARTER_FD, &news, &unsent))
        error_report(&unsent);
    close(STARTER_FD);
}

static void tell_starter_failure(const struct error *why)
{
    Pb__Failure failure = failure_from(why);
    Pb__ToSupervisor news = PB__TO_SUPERVISOR__INIT;
    SET_BODY(news, PB__TO_SUPERVISOR__BODY_FAILURE, failure, &failure);
    struct error unsent;
    if (!channel_send(STARTER_FD, &news, &unsent))
        error_report(why);
    close(STARTER_FD);
}

/* False for a signal that asks us to stop. */
static bool hear_signal(struct supervisor *self, int signals)
{
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof info) != sizeof info)
        return false;
    if (info.ssi_signo != SIGCHLD)
        return false;
    children_reap(self);
    return true;
}

static void hear_of_edit(struct supervisor *self)
{
    background_settings_changed(&self->background);
    far_links_close(self); /* its machine may have been removed */
    Pb__FromSupervisor news = PB__FROM_SUPERVISOR__INIT;
    news.news = PB__FROM_SUPERVISOR__NEWS__SETTINGS_EDITED;
    router_tell(self, &news);
}

/* Gives the time when more will be due. */
static int64_t do_what_is_due(struct supervisor *self)
{
    int64_t intake_ms = intake_clock_tick(&self->intake);
    pauses_follow_wardens(self);
    int64_t servers_ms = model_servers_expire(&self->servers, wardens_at_work(self));
    int64_t index_ms = background_schedule(&self->background, self->wardens != NULL);
    int64_t spares_ms = spares_tick(self);
    int64_t soonest = far_links_expire(self);
    if (spares_ms < soonest)
        soonest = spares_ms;
    if (servers_ms < soonest)
        soonest = servers_ms;
    if (index_ms < soonest)
        soonest = index_ms;
    if (intake_ms < soonest)
        soonest = intake_ms;
    return soonest;
}

/* True when a signal asks us to stop, and false if the router died and cannot start again. */
static bool serve(struct supervisor *self, int signals, struct error *err)
{
    enum { SIGNAL, ROUTER, SETTINGS };
    int64_t router_started = clock_ms();
    for (;;) {
        struct pollfd items[] = {
            [SIGNAL] = { .fd = signals, .events = POLLIN },
            [ROUTER] = { .fd = self->channel, .events = POLLIN },
            [SETTINGS] = { .fd = self->background.settings_watch, .events = POLLIN },
        };
        int64_t deadline = do_what_is_due(self);
        if (poll(items, COUNT(items), clock_until(deadline)) <= 0)
            continue;
        if (items[SETTINGS].revents != 0)
            hear_of_edit(self);
        if (items[SIGNAL].revents != 0 && !hear_signal(self, signals))
            return true;
        if (items[ROUTER].revents != 0 && !router_hear(self)) {
            router_stop(self);
            clock_sleep(clock_until(router_started + RESTART_MS));
            router_started = clock_ms();
            if (!router_start(self, err))
                return false;
        }
    }
}

/* Gives the exit status. */
static int run(struct supervisor *self)
{
    bool has_starter = fcntl(STARTER_FD, F_GETFD) >= 0; /* before we open anything */
    int signals = -1;
    bool running = false;
    struct error err;
    if (!start(self, &signals, &running, &err)) {
        if (has_starter && running)
            return 0;
        if (has_starter)
            tell_starter_failure(&err);
        else
            error_report(&err);
        return 1;
    }
    if (has_starter)
        tell_starter_ready();
    if (!serve(self, signals, &err)) {
        error_report(&err);
        return 1;
    }
    return 0;
}

int main(void)
{
    static struct supervisor self = { .channel = -1,
                                      .spare.channel = -1,
                                      .spare_scanner.channel = -1 };
    int status = run(&self);
    children_end(&self); /* so that nothing of ours runs once the lock is free */
    return status;
}
