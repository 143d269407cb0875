#include "tui/kit/service.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "ipc/channel.h"
#include "schemas/supervisor.pb-c.h"

enum { STOP_MS = 20000 };

pid_t service_pid(void)
{
    /* The supervisor holds this lock for as long as it runs. */
    int fd = open(path_in(PLACE_STATE, "run/lock"), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    struct flock lock = { .l_type = F_WRLCK };
    int asked = fcntl(fd, F_GETLK, &lock);
    close(fd);
    if (asked != 0 || lock.l_type == F_UNLCK)
        return 0;
    return lock.l_pid;
}

bool service_start(struct error *err)
{
    int log =
        open(path_in(PLACE_STATE, "service.log"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-supervisor"), NULL };
    pid_t none;
    int fd;
    bool ok =
        channel_spawn((struct spawn){ argv, { -1, -1, log }, .detached = true }, &none, &fd, err);
    fd_close(&log);
    struct arena arena = { 0 };
    Pb__ToSupervisor *news = NULL;
    if (ok)
        news = channel_receive(fd, &pb__to_supervisor__descriptor, MIB, &arena, err);
    if (news != NULL && news->body_case == PB__TO_SUPERVISOR__BODY_FAILURE) {
        failure_to_error(news->failure, err);
        ok = false;
    }
    fd_close(&fd);
    arena_free(&arena);
    return ok;
}

bool service_stop(struct error *err)
{
    pid_t pid = service_pid();
    if (pid <= 0)
        return true;
    kill(pid, SIGTERM);
    int64_t deadline = clock_ms() + STOP_MS;
    while (service_pid() == pid) {
        if (clock_ms() > deadline)
            return fail_with(err, ERR_SERVICE, "Airlock did not stop. End its process by hand.",
                             "kill -9 %d", (int)pid);
        clock_sleep(2);
    }
    return true;
}
