#include "tui/admin/commands/commands.h"
#include "tui/kit/program.h"

bool up_command(struct invocation *call, struct error *err)
{
    return client_connect(call->client, err) &&
           command_run(call, (const char *[]){ "status", NULL }, err);
}
