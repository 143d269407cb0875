#include "tui/talk/chat.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/command.h"
#include "tui/kit/person_keys.h"
#include "tui/kit/terminal.h"

static bool run(struct invocation *call, struct error *err)
{
    struct app app = { .client = call->client };
    if (call->json)
        return wrong_usage(call, err, "The chat prints no JSON. In a script, use airlock ask.");
    if (!terminal_start(err))
        return false;
    bool ready = keys_exist() || set_up_run(&app);
    if (ready)
        chat_run(&app);
    app_close(&app);
    terminal_stop();
    return ready ||
           fail(err, ERR_CANCELLED, "Set-up was not finished. Run airlock to go on with it.");
}

const struct command chat_command = {
    .name = "chat",
    .group = GROUP_TALK,
    .usage = "",
    .summary = "Open the chat, as airlock does with no command; the first time, set up",
    .run = run,
};
