#include <unistd.h>

#include "base/paths.h"
#include "base/process.h"
#include "tui/admin/commands/commands.h"

bool serve_web_command(struct invocation *call, struct error *err)
{
    if (call->json || isatty(STDOUT_FILENO))
        return wrong_usage(call, err,
                           "This command talks to another machine's Airlock. To use it, run there: "
                           "airlock remote add USER@HOST");
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-serve-web"), NULL };
    struct spawn spawn = { argv, .fds = { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO },
                           .fd_count = 3 };
    pid_t pid;
    if (!process_spawn(&spawn, &pid, err))
        return false;
    call->status = process_wait(pid);
    return true;
}
