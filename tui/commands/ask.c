#include <string.h>

#include "tui/input.h"
#include "tui/printing.h"

static bool run(struct invocation *call, struct error *err)
{
    bool web = option(call, "web"), local = option(call, "local");
    const char *in = option(call, "in");
    if (web + local + (in != NULL) != 1 || (in != NULL && in[0] == '\0'))
        return wrong_usage(call, err, "Give one of --web, --local and --in ID.");
    Pb__Ask ask = PB__ASK__INIT;
    ask.conversation = option_or_empty(call, "in");
    ask.side = in ? PB__SIDE__NO_SIDE : web ? PB__SIDE__WEB : PB__SIDE__LOCAL;
    ask.despite_findings = option(call, "send-anyway") != NULL;
    ask.text = strcmp(call->args[0], "-") == 0 ? input_text("-", call->arena, err) : call->args[0];
    return ask.text != NULL && print_turn(call, REQUEST(ASK, ask, &ask), err);
}

const struct command ask_command = {
    "ask",
    GROUP_TALK,
    "(--web | --local | --in ID) TEXT",
    "Ask one thing; a TEXT of - is read from standard input",
    { { "web", NULL, "Start a conversation that has the internet, and no files" },
      { "local", NULL, "Start a conversation that has your files, and no internet" },
      { "in", "ID", "Go on with a conversation" },
      { "send-anyway", NULL, "Send to the web even if it looks private; this is recorded" } },
    1,
    1,
    run,
};
