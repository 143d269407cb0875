#include "tui/admin/commands/commands.h"
#include "tui/kit/program.h"

bool up_command(struct invocation *call, struct error *err)
{
    if (!client_connect(call->client, err)) /* this starts the service */
        return false;
    return command_run(call, (const char *[]){ "status", NULL }, err);
}
