/* airlock-talk: the chat, and the commands that print what agents wrote. It runs inside the walls
 * of tui/main/confine.c, and asks the monitor for all that they keep from it. */
#include "tui/kit/program.h"
#include "tui/talk/commands/commands.h"

static const struct command_handler handlers[] = {
    { "approve", approve_command },
    { "ask", ask_command },
    { "chat", chat_command },
    { "deny", deny_command },
    { "draft", draft_command },
    { "drafts", drafts_command },
    { "export", export_command },
    { "forget", forget_command },
    { "link", link_command },
    { "list", list_command },
    { "move", move_command },
    { "notes", notes_command },
    { "retry", retry_command },
    { "save", save_command },
    { "search", search_command },
    { "show", show_command },
    { "today", today_command },
    { "watch", watch_command },
    { 0 },
};

int main(int argc, char **argv)
{
    if (argc < 1 || !program_start())
        return 1;
    return program_run_command(argv, handlers);
}
