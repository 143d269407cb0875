/* A subcommand. commands/NAME.c defines `const struct command NAME_command`. */
#ifndef TUI_KIT_COMMAND_H
#define TUI_KIT_COMMAND_H

#include <jansson.h>

#include "base/settings.h"
#include "tui/kit/client.h"

enum command_group { GROUP_TALK, GROUP_AIRLOCK, GROUP_INSPECT, GROUP_SET_UP };
enum { OPTIONS_MAX = 10, ANY_NUMBER = 1 << 20 };

struct command_option {
    const char *name;  /* without the dashes */
    const char *value; /* what its value is called in the help; NULL if it takes none */
    const char *help;
};

struct invocation {
    const struct command *command;
    struct arena *arena;
    struct client *client;
    const char *const *args; /* ends with NULL */
    int arg_count;
    struct string_list options[OPTIONS_MAX];
    bool json;
    /* Printed at the end under --json. If the command fails, the error is added to it. */
    json_t *result;
    int status; /* the exit status after success */
};

struct command {
    const char *name;
    enum command_group group;
    const char *usage; /* what follows the name; a line for each form */
    const char *summary;
    struct command_option options[OPTIONS_MAX];
    int min_args, max_args;
    bool (*run)(struct invocation *call, struct error *err);
};

/* The value given last, "" for an option that takes none, or NULL if it was not given. */
const char *option(const struct invocation *call, const char *name);
struct string_list option_all(const struct invocation *call, const char *name);
const char *option_or_empty(const struct invocation *call, const char *name);
/* The arguments from `first` on, with spaces between. */
const char *args_joined(const struct invocation *call, int first);
/* Fails with ERR_USAGE, and shows the command's forms. */
#define wrong_usage(call, err, message)                                                            \
    fail_with(err, ERR_USAGE, message, "see: airlock %s --help", (call)->command->name)

/* Parses and runs a command line, which starts with the command's name. `call` brings the arena,
 * the client and `json`. */
MUST_CHECK bool command_run(struct invocation *call, const char *const *words, struct error *err);

/* Both print nothing under --json, and make any text harmless to a terminal. The first writes the
 * result to standard output, the second a remark to standard error. */
PRINTF_LIKE(2, 3) void say(const struct invocation *call, const char *format, ...);
PRINTF_LIKE(2, 3) void remark(const struct invocation *call, const char *format, ...);

#endif
