/* Runs airlock-index once, passes its progress on, and waits for its report. */
#include "ipc/files_client.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/process.h"
#include "ipc/channel.h"

static const Pb__FilesReport *await_report(const struct index_request *request, int fd,
                                           struct arena *arena, struct error *err)
{
    for (;;) {
        const Pb__IndexEvent *event =
            channel_receive(fd, &pb__index_event__descriptor, WIRE_MAX, arena, err);
        if (event == NULL)
            return NULL;
        if (event->body_case == PB__INDEX_EVENT__BODY_REPORT)
            return event->report;
        if (event->body_case == PB__INDEX_EVENT__BODY_FAILURE) {
            failure_to_error(event->failure, err);
            return NULL;
        }
        if (request->progress == NULL)
            continue;
        if (!request->progress(request->context, event->progress, err))
            return NULL;
    }
}

const Pb__FilesReport *files_refresh(const struct index_request *request, struct arena *arena,
                                     struct error *err)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-index"),
                           arena_printf(arena, "%d", request->seconds),
                           request->wants_report ? "report" : NULL, NULL };
    pid_t pid;
    int fd;
    struct spawn spawn = { .argv = argv, .fds = { -1, -1, STDERR_FILENO } };
    if (!channel_spawn(spawn, &pid, &fd, err))
        return NULL;
    if (request->patience > 0) {
        struct timeval patience = { .tv_sec = request->patience };
        setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    }
    if (request->meanwhile != NULL)
        request->meanwhile(request->context);
    const Pb__FilesReport *report = await_report(request, fd, arena, err);
    close(fd);
    process_end(&pid);
    return report;
}
