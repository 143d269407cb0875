#include "tui/kit/command.h"

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"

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

bool is_attended(const struct invocation *call)
{
    return !call->json && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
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

/* What getopt gives for the two options that every command has. The others give their index. */
enum { OPTION_JSON = OPTIONS_MAX + 1, OPTION_HELP = 'h' };

static bool parse_options(struct invocation *call, int argc, char **argv, struct error *err)
{
    const struct command *command = call->command;
    struct option known[OPTIONS_MAX + 3] = { { "json", no_argument, NULL, OPTION_JSON },
                                             { "help", no_argument, NULL, OPTION_HELP } };
    for (int i = 0; i < OPTIONS_MAX && command->options[i].name != NULL; i++) {
        bool takes_value = command->options[i].value != NULL;
        known[i + 2] = (struct option){ command->options[i].name, takes_value, NULL, i };
    }
    optind = 0;
    opterr = 0;
    while (!call->wants_help) {
        int found = getopt_long(argc, argv, ":h", known, NULL);
        if (found == -1)
            break;
        if (found == OPTION_HELP)
            call->wants_help = true;
        else if (found == OPTION_JSON)
            call->json = true;
        else if (found < OPTIONS_MAX)
            ARENA_PUSH(call->arena, call->options[found].items, call->options[found].count,
                       optarg != NULL ? optarg : "");
        else
            return fail_with(err, ERR_USAGE,
                             "An option is unknown, or lacks its value. Put -- before text that "
                             "starts with a dash.",
                             "%s; see: airlock %s --help", argv[optind - 1], command->name);
    }
    call->args = (const char *const *)argv + optind;
    call->arg_count = argc - optind;
    return true;
}

static const struct command *command_named(const char *name)
{
    for (const struct command *command = commands; command->name != NULL; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

bool command_parse(struct invocation *call, const char *const *words, struct error *err)
{
    const char *first = words[0];
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        call->wants_help = true;
        call->command = words[1] != NULL ? command_named(words[1]) : NULL;
        return true;
    }
    call->command = command_named(first);
    if (call->command == NULL)
        return fail_with(err, ERR_USAGE, "There is no such command. List them with: airlock --help",
                         "%s", first);
    size_t count = 0;
    while (words[count] != NULL)
        count++;
    /* getopt reorders what it is given. */
    char **copy = arena_copy(call->arena, words, (count + 1) * sizeof *words);
    if (!parse_options(call, (int)count, copy, err))
        return false;
    if (call->wants_help)
        return true;
    if (call->arg_count < call->command->min_args)
        return wrong_usage(call, err, "Something is missing from that command.");
    if (call->arg_count > call->command->max_args)
        return wrong_usage(call, err, "That command has too many words. Put text in quotes.");
    return true;
}

const char *const *command_begin(struct invocation *call, char *const *argv)
{
    static const char *const no_command[] = { "chat", NULL };
    const char *const *words = (const char *const *)argv + 1;
    /* Looked for first, so that even a mistake in the command line is reported as JSON. */
    for (size_t i = 0; words[i] != NULL && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], "--json") == 0)
            call->json = true;
    if (words[0] != NULL && strcmp(words[0], "--json") == 0)
        words++;
    return words[0] != NULL ? words : no_command;
}

static void report(struct invocation *call, const struct error *err)
{
    const char *line = err->message;
    if (err->detail[0] != '\0')
        line = arena_printf(call->arena, "%s (%s)", line, phrase_detail(err, call->arena));
    fflush(stdout);
    write_quoted(stderr, (struct margin){ "airlock: ", "       | " }, line);
    if (!json_is_object(call->result)) {
        json_decref(call->result);
        call->result = json_object();
    }
    json_object_set_new(call->result, "error",
                        json_pack("{ss ss ss}", "code", error_name(err->code), "message",
                                  err->message, "detail", err->detail));
}

int command_end(struct invocation *call, bool ok, struct error *err)
{
    if (!ok)
        report(call, err);
    if (call->json) {
        if (call->result == NULL)
            call->result = json_object();
        print_json(stdout, call->result, JSON_ENCODE_ANY);
        putchar('\n');
    }
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (ok && !written) {
        bool reader_left = errno == EPIPE; /* as head does, when it has had enough */
        ok = fail(err, ERR_FAILED, "The output could not be written. Check where it is sent.");
        if (!reader_left)
            report(call, err);
    }
    json_decref(call->result);
    call->result = NULL;
    return ok ? call->status : error_exit_status(err->code);
}
