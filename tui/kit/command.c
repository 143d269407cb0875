/* Finding a command, parsing its options, and its help. */
#include "tui/kit/command.h"

#include <assert.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tui/kit/escape.h"

#define COMMAND(name) extern const struct command name##_command;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &name##_command,
static const struct command *const commands[] = {
#include "commands.inc"
    NULL
};

static const char *const group_titles[] = { [GROUP_TALK] = "Conversations",
                                            [GROUP_AIRLOCK] = "From local to the web",
                                            [GROUP_INSPECT] = "Seeing for yourself",
                                            [GROUP_SET_UP] = "Setting up" };

static PRINTF_LIKE(2, 0) void print_plain(FILE *stream, const char *format, va_list args)
{
    char *text;
    if (vasprintf(&text, format, args) < 0)
        out_of_memory();
    escape_print(stream, slice_of(text));
    free(text);
}

void say(const struct invocation *call, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!call->json)
        print_plain(stdout, format, args);
    va_end(args);
}

void remark(const struct invocation *call, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fflush(stdout);
    if (!call->json)
        print_plain(stderr, format, args);
    va_end(args);
}

struct string_list option_all(const struct invocation *call, const char *name)
{
    size_t i = 0;
    while (i < OPTIONS_MAX && strcmp(call->command->options[i].name, name) != 0)
        i++;
    assert(i < OPTIONS_MAX);
    return call->options[i];
}

const char *option(const struct invocation *call, const char *name)
{
    struct string_list given = option_all(call, name);
    return given.count > 0 ? given.items[given.count - 1] : NULL;
}

const char *option_or_empty(const struct invocation *call, const char *name)
{
    return option(call, name) ? option(call, name) : "";
}

const char *args_joined(const struct invocation *call, int first)
{
    struct buf words = { 0 };
    for (int i = first; i < call->arg_count; i++)
        buf_printf(&words, "%s%s", i > first ? " " : "", call->args[i]);
    return arena_take(call->arena, &words);
}

static void general_help(struct buf *out)
{
    buf_puts(out, "Airlock: a household assistant that keeps your files and the internet apart.\n\n"
                  "Usage: airlock                      open the assistant\n"
                  "       airlock COMMAND [--json] ...\n");
    for (size_t group = 0; group < COUNT(group_titles); group++) {
        buf_printf(out, "\n%s\n", group_titles[group]);
        for (const struct command *const *command = commands; *command != NULL; command++)
            if ((*command)->group == group)
                buf_printf(out, "  %-12s %s\n", (*command)->name, (*command)->summary);
    }
    buf_puts(out,
             "\n`airlock COMMAND --help` explains one; `airlock --version` gives the version.\n"
             "Exit status: 0 done, 1 failed, 2 wrong usage, 3 refused by policy or a limit.\n");
}

static void command_help(const struct command *command, struct buf *out)
{
    struct slice rest = slice_of(command->usage), form = rest;
    for (const char *lead = "Usage:"; slice_split(&rest, '\n', &form) || *lead; lead = "")
        buf_printf(out, "%6s airlock %s %.*s\n", lead, command->name, (int)form.len, form.ptr);
    buf_printf(out, "\n%s.\n\n", command->summary);
    for (size_t i = 0; i < OPTIONS_MAX && command->options[i].name != NULL; i++) {
        const struct command_option *known = &command->options[i];
        buf_printf(out, "  --%s %-*s %s\n", known->name, 19 - (int)strlen(known->name),
                   known->value ? known->value : "", known->help);
    }
    buf_printf(out, "  --%-20s %s\n", "json", "Print one JSON value and nothing else");
}

static json_t *describe_command(const struct command *command)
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
static json_t *describe_commands(const struct command *only)
{
    json_t *list = json_array();
    for (size_t group = 0; group < COUNT(group_titles); group++)
        for (const struct command *const *command = commands; *command != NULL; command++)
            if ((*command)->group == group && (only == NULL || only == *command))
                json_array_append_new(list, describe_command(*command));
    return list;
}

static bool show_help(struct invocation *call)
{
    struct buf help = { 0 };
    if (call->command != NULL)
        command_help(call->command, &help);
    else
        general_help(&help);
    say(call, "%s", buf_text(&help));
    call->result =
        json_pack("{ss so}", "help", buf_text(&help), "commands", describe_commands(call->command));
    buf_free(&help);
    return true;
}

static bool parse_and_run(struct invocation *call, int argc, char **argv, struct error *err)
{
    enum { JSON = OPTIONS_MAX + 1, HELP = 'h' };
    const struct command *command = call->command;
    struct option known[OPTIONS_MAX + 3] = { { "json", no_argument, NULL, JSON },
                                             { "help", no_argument, NULL, HELP } };
    for (int i = 0; i < OPTIONS_MAX && command->options[i].name != NULL; i++)
        known[i + 2] =
            (struct option){ command->options[i].name, command->options[i].value != NULL, NULL, i };
    optind = opterr = 0;
    for (int found; (found = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (found == HELP)
            return show_help(call);
        if (found > JSON)
            return fail_with(err, ERR_USAGE,
                             "An option is unknown, or lacks its value. Put -- before text that "
                             "starts with a dash.",
                             "%s; see: airlock %s --help", argv[optind - 1], command->name);
        call->json |= found == JSON; /* getopt takes --js for it too */
        if (found < OPTIONS_MAX)
            ARENA_PUSH(call->arena, call->options[found].items, call->options[found].count,
                       optarg ? optarg : "");
    }
    call->args = (const char *const *)argv + optind;
    call->arg_count = argc - optind;
    if (call->arg_count < command->min_args)
        return wrong_usage(call, err, "Something is missing from that command.");
    if (call->arg_count > command->max_args)
        return wrong_usage(call, err, "That command has too many words. Put text in quotes.");
    return command->run(call, err);
}

bool command_run(struct invocation *call, const char *const *words, struct error *err)
{
    if (strcmp(words[0], "--version") == 0) {
        say(call, "airlock %s\n", AIRLOCK_VERSION);
        call->result = json_pack("{ss}", "version", AIRLOCK_VERSION);
        return true;
    }
    bool help = !strcmp(words[0], "--help") || !strcmp(words[0], "-h") || !strcmp(words[0], "help");
    const char *name = help ? words[1] : words[0];
    for (const struct command *const *command = commands; name && *command != NULL; command++)
        if (strcmp((*command)->name, name) == 0)
            call->command = *command;
    if (help)
        return show_help(call);
    if (call->command == NULL)
        return fail_with(err, ERR_USAGE, "There is no such command. List them with: airlock --help",
                         "%s", name);
    size_t count = 0;
    while (words[count] != NULL)
        count++;
    return parse_and_run(call, (int)count,
                         arena_copy(call->arena, words, (count + 1) * sizeof *words), err);
}
