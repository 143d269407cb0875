#include "tui/talk/chat.h"
#include "tui/kit/terminal.h"
#include "tui/talk/commands/commands.h"

bool chat_command(struct invocation *call, struct error *err)
{
    if (!terminal_start(err))
        return false;
    struct app app = app_new(call->client);
    chat_run(&app);
    app_close(&app);
    terminal_stop();
    return true;
}
