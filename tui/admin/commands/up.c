#include "tui/kit/command.h"

static bool run(struct invocation *call, struct error *err)
{
    return client_connect(call->client, err) &&
           command_run(call, (const char *[]){ "status", NULL }, err);
}

const struct command up_command = {
    "up",       GROUP_SET_UP, "", "Start the service; other commands do that when they need it",
    .run = run,
};
