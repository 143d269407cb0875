/* airlock-router: started by the supervisor, whose channel is descriptor 3. */
#include <fcntl.h>
#include <locale.h>
#include <sys/file.h>
#include <zmq.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/history.h"
#include "base/landlock.h"
#include "base/process.h"
#include "base/syscalls.h"
#include "ipc/channel.h"
#include "ipc/link.h"
#include "router/audit.h"
#include "router/forgetting.h"
#include "router/interlock.h"
#include "router/jobs.h"
#include "router/schedule.h"
#include "router/settings_log.h"
#include "router/supervisor_channel.h"
#include "router/transport.h"
#include "router/watches.h"

/* So many requests are handled at a time. Then deadlines and the supervisor get their turn. */
enum { BURST = 64 };

static bool load_keys(struct router *router, struct error *err)
{
    if (!key_load("public/person-connect", router->person_connect_key, err))
        return false;
    if (!key_load("public/person-sign", router->person_sign_key, err))
        return false;
    uint8_t seed[KEY_BYTES];
    bool loaded = key_load("router/sign", seed, err);
    if (loaded)
        crypto_sign_seed_keypair(router->installation, router->log_secret_key, seed);
    sodium_memzero(seed, sizeof seed);
    return loaded;
}

/* For the database and the socket that it has. It can make no other socket, and start nothing. */
static const char needed_calls[] =
    "open openat pread64 pwrite64 lseek fstat newfstatat stat lstat statx access faccessat "
    "faccessat2 fsync fdatasync ftruncate fchmod fchown unlink unlinkat geteuid getuid accept4 "
    "getpeername getsockname getsockopt timerfd_settime";

/* After this the router cannot open a household file, or the person's own keys. */
static bool confine(struct error *err)
{
    const char *store = path_in(PLACE_STATE, "store");
    const char *socket_folder = path_in(PLACE_STATE, ROUTER_SOCKET_FOLDER);
    if (!folder_make(store, err) || !folder_make(socket_folder, err))
        return false;
    const struct grant grants[] = {
        { GRANT_WRITE, store },
        { GRANT_WRITE, socket_folder },
        { GRANT_READ, path_in(PLACE_STATE, "keys/router") },
        { GRANT_READ, path_in(PLACE_STATE, "keys/public") },
        { GRANT_READ, path_in(PLACE_CONFIG, "") },
        { GRANT_READ, path_in(PLACE_CONFIG, "airlock.conf") }, /* it may be a link */
        { GRANT_READ, path_in(PLACE_SHARE, "") },
        { GRANT_READ, "/dev/urandom" },
#ifdef AIRLOCK_SANITIZE
        { GRANT_READ, "/proc" }, /* for the leak check */
#endif
    };
    return landlock_enter(grants, COUNT(grants), err);
}

/* If its supervisor was killed a moment ago, the last router may not have gone yet. */
static bool wait_until_alone(struct error *err)
{
    const char *store = path_in(PLACE_STATE, "store");
    int lock = open(store, O_RDONLY | O_CLOEXEC); /* held until we exit */
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        return fail_errno(err, ERR_STORE,
                          "The state folder cannot be locked. Keep it on a local disk.", store);
    return true;
}

static bool open_database(struct router *router, bool may_be_new, struct error *err)
{
    const char *path = path_in(PLACE_STATE, "store/airlock.db");
    if (!store_open(&router->store, path, may_be_new, err))
        return false;
    audit_begin(router);
    return store_commit(router->store, err);
}

static bool start(struct router *router, struct error *err)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    if (!process_init(err))
        return false;
    if (!interlock_open(router, err)) /* its folder is out of reach after the next step */
        return false;
    bool is_new_home = !history_has_begun(); /* before the next step makes our folders */
    if (!confine(err))
        return false;
    if (!wait_until_alone(err))
        return false;
    if (!load_keys(router, err))
        return false;
    if (!open_database(router, is_new_home, err))
        return false;
    if (!transport_open(router, err))
        return false;
    if (!watches_open(router, err))
        return false;
    return syscalls_keep(needed_calls, err);
}

static void take_news(struct router *router, const Pb__FromSupervisor *news)
{
    switch (news->news) {
    case PB__FROM_SUPERVISOR__NEWS__WARDEN_ENDED:
        jobs_warden_ended(router, news);
        break;
    case PB__FROM_SUPERVISOR__NEWS__WARDEN_INTERRUPTED:
        jobs_warden_interrupted(router, news);
        break;
    case PB__FROM_SUPERVISOR__NEWS__FILES_ERASED:
        forgetting_files_erased(router, news->failure);
        break;
    case PB__FROM_SUPERVISOR__NEWS__SETTINGS_EDITED:
        settings_edited(router);
        break;
    default:
        break;
    }
}

/* False when the supervisor has closed the channel, which is how it asks us to stop. */
static bool hear_supervisor(struct router *router)
{
    struct arena arena = { 0 };
    struct error err;
    const Pb__FromSupervisor *news =
        channel_receive(SUPERVISOR_FD, &pb__from_supervisor__descriptor, MIB, &arena, &err);
    bool heard = news != NULL;
    if (heard)
        take_news(router, news);
    arena_free(&arena);
    return heard;
}

static void serve(struct router *router)
{
    enum { SUPERVISOR, NEW_CONNECTION, REQUEST, WATCH_TIMER };
    zmq_pollitem_t items[] = {
        [SUPERVISOR] = { .fd = SUPERVISOR_FD, .events = ZMQ_POLLIN },
        [NEW_CONNECTION] = { .socket = router->zap, .events = ZMQ_POLLIN },
        [REQUEST] = { .socket = router->socket, .events = ZMQ_POLLIN },
        [WATCH_TIMER] = { .fd = router->watch_clock.timer, .events = ZMQ_POLLIN },
    };
    forgetting_resume(router);
    for (;;) {
        watches_run(router);
        int64_t deadline = schedule_run(router);
        if (zmq_poll(items, COUNT(items), clock_until(deadline)) <= 0)
            continue;
        if (items[SUPERVISOR].revents != 0 && !hear_supervisor(router))
            return;
        if (items[WATCH_TIMER].revents != 0)
            watches_hear_timer(router);
        if (items[NEW_CONNECTION].revents != 0)
            transport_admit(router);
        for (int i = 0; i < BURST; i++)
            if (!transport_receive(router))
                break;
    }
}

/* Unfinished answers are stored, and everyone who waits is told. */
static void stop(struct router *router)
{
    while (router->jobs != NULL) {
        struct error why;
        error_set(&why, ERR_SERVICE, "Airlock was shut down before this was finished.", "");
        job_fail(router, router->jobs, &why);
    }
    forgetting_abandon(router);
    transport_close(router);
    store_close(router->store);
    sodium_memzero(router->log_secret_key, sizeof router->log_secret_key);
}

int main(void)
{
    static struct router router;
    struct error why;
    if (!start(&router, &why)) {
        supervisor_tell_failure(&why);
        return 1;
    }
    supervisor_tell_ready();
    serve(&router);
    stop(&router);
    return 0;
}
