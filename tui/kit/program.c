#include "tui/kit/program.h"

#include <fcntl.h>
#include <locale.h>
#include <string.h>

#include "base/process.h"

static const struct command_handler *own_handlers;

/* The person's editor or a cell must not inherit a way to the monitor. */
static bool keep_monitor_private(struct error *err)
{
    for (int fd = MONITOR_FD; fd < FIRST_BELL_FD + ROUTER_LINES; fd++)
        if (fcntl(fd, F_SETFD, FD_CLOEXEC) != 0)
            return fail(err, ERR_USAGE, "This is a part of Airlock. Run airlock itself.");
    return true;
}

bool program_start(void)
{
    struct error err;
    setlocale(LC_CTYPE, "");
    if (keep_monitor_private(&err) && process_init(&err))
        return true;
    monitor_report(&err);
    return false;
}

bool program_has_errand(char *const *argv)
{
    return argv[1] != NULL && strcmp(argv[1], ERRAND_WORD) == 0;
}

bool command_run(struct invocation *call, const char *const *words, struct error *err)
{
    if (!command_parse(call, words, err))
        return false;
    for (const struct command_handler *handler = own_handlers; handler->name != NULL; handler++)
        if (call->command != NULL && strcmp(handler->name, call->command->name) == 0)
            return handler->run(call, err);
    return fail(err, ERR_FAILED, "Airlock's programs are of different versions. Install it again.");
}

int program_run_command(char *const *argv, const struct command_handler *handlers)
{
    struct arena arena = { 0 };
    struct client client = { 0 };
    struct invocation call = { .arena = &arena, .client = &client };
    struct error err;
    own_handlers = handlers;
    const char *const *words = command_begin(&call, argv);
    bool ok = command_run(&call, words, &err);
    int status = command_end(&call, ok, &err);
    arena_free(&arena);
    return status;
}
