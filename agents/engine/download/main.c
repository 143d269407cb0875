/* airlock-download: takes one job from the channel on standard input, and reports there.
 *
 * It runs only during set-up, so that the person's own program needs no network code. */
#include <stdlib.h>
#include <unistd.h>

#include "agents/engine/download/transfer.h"
#include "base/process.h"
#include "ipc/channel.h"

/* The channel stays open as standard input, so its end tells that the command has ended. */
static bool become_installer(const Pb__Download *job, struct arena *arena, struct error *err)
{
    const char **argv = arena_alloc(arena, (job->n_command + 1) * sizeof *argv);
    for (size_t i = 0; i < job->n_command; i++)
        argv[i] = job->command[i];
    execv(job->command[0], (char *const *)argv);
    return fail_errno(err, ERR_FAILED, "The installer could not start. Install micromamba.",
                      job->command[0]);
}

static bool run_job(struct arena *arena, struct error *err)
{
    const Pb__Download *job =
        channel_receive(STDIN_FILENO, &pb__download__descriptor, MIB, arena, err);
    if (job == NULL)
        return false;
    for (size_t i = 0; i < job->n_environment; i++)
        putenv(arena_strdup(arena, job->environment[i]));
    if (job->n_command > 0)
        return become_installer(job, arena, err);
    return transfer_file(job, STDIN_FILENO, err);
}

int main(void)
{
    static struct arena arena; /* the environment points into it */
    struct error err, unsent;
    if (process_init(&err) && run_job(&arena, &err))
        return 0;
    Pb__Failure failure = failure_from(&err);
    Pb__DownloadReport report = PB__DOWNLOAD_REPORT__INIT;
    report.failure = &failure;
    if (!channel_send(STDIN_FILENO, &report, &unsent))
        return error_report(&err);
    return 1;
}
