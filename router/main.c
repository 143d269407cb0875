/* airlock-router: started by the supervisor, whose channel is descriptor 3. */
#include <fcntl.h>
#include <locale.h>
#include <sys/file.h>
#include <zmq.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/landlock.h"
#include "base/process.h"
#include "base/syscalls.h"
#include "ipc/channel.h"
#include "ipc/link.h"
#include "router/audit.h"
#include "router/forgetting.h"
#include "router/interlock.h"
#include "router/jobs.h"
#include "router/supervisor_channel.h"
#include "router/transport.h"

static bool load_keys(struct router *router, struct error *err)
{
    uint8_t seed[KEY_BYTES];
    bool ok = key_load("public/person-connect", router->person_connect_key, err) &&
              key_load("public/person-sign", router->person_sign_key, err) &&
              key_load("router/sign", seed, err) &&
              crypto_sign_seed_keypair(router->installation, router->log_secret_key, seed) == 0;
    sodium_memzero(seed, sizeof seed);
    return ok;
}

/* For the database and the socket that it has. It can make no other socket, and start nothing. */
static const char needed_calls[] =
    "open openat pread64 pwrite64 lseek fstat newfstatat stat lstat statx access faccessat "
    "faccessat2 fsync fdatasync ftruncate fchmod fchown unlink unlinkat geteuid getuid accept4 "
    "getpeername getsockname getsockopt";

/* After this the router cannot open a household file, or the person's own keys. */
static bool confine(struct error *err)
{
    const struct grant grants[] = {
        { GRANT_WRITE, path_in(PLACE_STATE, "store") },
        { GRANT_WRITE, path_in(PLACE_STATE, ROUTER_SOCKET_FOLDER) },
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
    return folder_make(grants[0].path, err) && folder_make(grants[1].path, err) &&
           landlock_enter(grants, COUNT(grants), err);
}

/* If its supervisor was killed a moment ago, the last router may not have gone yet. */
static bool wait_until_alone(struct error *err)
{
    int lock = open(path_in(PLACE_STATE, "store"), O_RDONLY | O_CLOEXEC); /* held until we exit */
    return (lock >= 0 && flock(lock, LOCK_EX) == 0) ||
           fail_errno(err, ERR_STORE, "The state folder cannot be locked. Keep it on a local disk.",
                      path_in(PLACE_STATE, "store"));
}

static bool start(struct router *router, struct error *err)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    if (!process_init(err) || !interlock_open(router, err) || !confine(err) ||
        !wait_until_alone(err) || !load_keys(router, err) ||
        !store_open(&router->store, path_in(PLACE_STATE, "store/airlock.db"), err))
        return false;
    audit_begin(router);
    return store_commit(router->store, err) && transport_open(router, err) &&
           syscalls_keep(needed_calls, err);
}

/* False when the supervisor has closed the channel, which is how it asks us to stop. */
static bool hear_supervisor(struct router *router)
{
    struct arena arena = { 0 };
    struct error err;
    const Pb__FromSupervisor *news =
        channel_receive(SUPERVISOR_FD, &pb__from_supervisor__descriptor, MIB, &arena, &err);
    bool heard = news != NULL;
    if (heard && news->news == PB__FROM_SUPERVISOR__NEWS__WARDEN_ENDED)
        jobs_warden_ended(router, news);
    if (heard && news->news == PB__FROM_SUPERVISOR__NEWS__FILES_ERASED)
        forgetting_files_erased(router, news->failure);
    if (heard && news->news == PB__FROM_SUPERVISOR__NEWS__SETTINGS_EDITED)
        settings_edited(router);
    arena_free(&arena);
    return heard;
}

static void serve(struct router *router)
{
    zmq_pollitem_t items[] = { { .fd = SUPERVISOR_FD, .events = ZMQ_POLLIN },
                               { .socket = router->zap, .events = ZMQ_POLLIN },
                               { .socket = router->socket, .events = ZMQ_POLLIN } };
    forgetting_resume(router);
    for (;;) {
        jobs_expire(router);
        int64_t poll_again = interlock_schedule(router), deadline = jobs_next_deadline(router);
        if (zmq_poll(items, COUNT(items),
                     clock_until(poll_again < deadline ? poll_again : deadline)) <= 0)
            continue;
        if (items[0].revents && !hear_supervisor(router))
            return;
        if (items[1].revents)
            transport_admit(router);
        for (int burst = 0; burst < 64 && transport_receive(router); burst++)
            continue;
    }
}

int main(void)
{
    static struct router router;
    struct error err;
    Pb__ToSupervisor news = PB__TO_SUPERVISOR__INIT;
    if (!start(&router, &err)) {
        Pb__Failure failure = failure_from(&err);
        SET_BODY(news, PB__TO_SUPERVISOR__BODY_FAILURE, failure, &failure);
        return channel_send(SUPERVISOR_FD, &news, &err) ? 1 : error_report(&err);
    }
    SET_BODY(news, PB__TO_SUPERVISOR__BODY_READY, ready, EMPTY);
    if (channel_send(SUPERVISOR_FD, &news, &err))
        serve(&router);
    while (router.jobs != NULL) {
        error_set(&err, ERR_SERVICE, "Airlock was shut down before this was finished.", "");
        job_fail(&router, router.jobs, &err);
    }
    forgetting_abandon(&router);
    transport_close(&router);
    store_close(router.store);
    sodium_memzero(router.log_secret_key, sizeof router.log_secret_key);
    return 0;
}
