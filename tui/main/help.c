#include "tui/main/help.h"

#include <string.h>

static const char *const group_titles[] = { [GROUP_TALK] = "Conversations",
                                            [GROUP_AIRLOCK] = "From local to the web",
                                            [GROUP_INSPECT] = "Seeing for yourself",
                                            [GROUP_SET_UP] = "Setting up" };

static void general_help(struct buf *out)
{
    buf_puts(out, "Airlock: a household assistant that keeps your files and the internet apart.\n\n"
                  "Usage: airlock                      open the assistant\n"
                  "       airlock COMMAND [--json] ...\n");
    for (size_t group = 0; group < COUNT(group_titles); group++) {
        buf_printf(out, "\n%s\n", group_titles[group]);
        for (const struct command *command = commands; command->name != NULL; command++)
            if (command->group == group)
                buf_printf(out, "  %-12s %s\n", command->name, command->summary);
    }
    buf_puts(out,
             "\n`airlock COMMAND --help` explains one; `airlock --version` gives the version.\n"
             "Exit status: 0 done, 1 failed, 2 wrong usage, 3 refused by policy or a limit.\n");
}

static void command_help(const struct command *command, struct buf *out)
{
    struct slice rest = slice_of(command->usage);
    struct slice form = rest;
    slice_split(&rest, '\n', &form);
    buf_printf(out, "Usage: airlock %s %.*s\n", command->name, (int)form.len, form.ptr);
    while (slice_split(&rest, '\n', &form))
        buf_printf(out, "       airlock %s %.*s\n", command->name, (int)form.len, form.ptr);
    buf_printf(out, "\n%s.\n\n", command->summary);
    for (size_t i = 0; i < OPTIONS_MAX && command->options[i].name != NULL; i++) {
        const struct command_option *known = &command->options[i];
        buf_printf(out, "  --%s %-*s %s\n", known->name, 19 - (int)strlen(known->name),
                   known->value ? known->value : "", known->help);
    }
    buf_printf(out, "  --%-20s %s\n", "json", "Print one JSON value and nothing else");
}

static json_t *command_as_json(const struct command *command)
{
    json_t *options = json_array();
    for (size_t i = 0; i < OPTIONS_MAX && command->options[i].name != NULL; i++) {
        const struct command_option *known = &command->options[i];
        json_array_append_new(options, json_pack("{ss ss? ss}", "name", known->name, "value",
                                                 known->value, "help", known->help));
    }
    return json_pack("{ss ss ss ss so}", "name", command->name, "group",
                     group_titles[command->group], "usage", command->usage, "summary",
                     command->summary, "options", options);
}

/* One command, or for NULL all of them. The man page and the completions are made from this. */
static json_t *commands_as_json(const struct command *only)
{
    json_t *list = json_array();
    for (size_t group = 0; group < COUNT(group_titles); group++)
        for (const struct command *command = commands; command->name != NULL; command++)
            if (command->group == group && (only == NULL || only == command))
                json_array_append_new(list, command_as_json(command));
    return list;
}

void help_print(struct invocation *call)
{
    struct buf help = { 0 };
    if (call->command != NULL)
        command_help(call->command, &help);
    else
        general_help(&help);
    say(call, "%s", buf_text(&help));
    call->result =
        json_pack("{ss so}", "help", buf_text(&help), "commands", commands_as_json(call->command));
    buf_free(&help);
}

void version_print(struct invocation *call)
{
    say(call, "airlock %s\n", AIRLOCK_VERSION);
    call->result = json_pack("{ss}", "version", AIRLOCK_VERSION);
}
