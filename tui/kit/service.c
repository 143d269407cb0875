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
    struct flock lock = { .l_type = F_WRLCK };
    int fd = open(path_in(PLACE_STATE, "run/lock"), O_RDONLY | O_CLOEXEC);
    bool held = fd >= 0 && fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    fd_close(&fd);
    return held ? lock.l_pid : 0;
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
    Pb__ToSupervisor *news =
        ok ? channel_receive(fd, &pb__to_supervisor__descriptor, MIB, &arena, err) : NULL;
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
    for (int64_t deadline = clock_ms() + STOP_MS; service_pid() == pid; clock_sleep(2))
        if (clock_ms() > deadline)
            return fail_with(err, ERR_SERVICE, "Airlock did not stop. End its process by hand.",
                             "kill -9 %d", (int)pid);
    return true;
}
