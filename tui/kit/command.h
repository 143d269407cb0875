/* A command line: its words, its options, and how its result is printed. */
#ifndef TUI_KIT_COMMAND_H
#define TUI_KIT_COMMAND_H

#include <jansson.h>

#include "base/settings.h"
#include "tui/kit/client.h"

/* The programs that the airlock command starts. All but admin are confined. */
enum program { PROGRAM_TALK, PROGRAM_REVIEW, PROGRAM_AUDIT, PROGRAM_ADMIN };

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
    bool wants_help; /* for the command, or for all if that is NULL */
    /* Printed at the end under --json. If the command fails, the error is added to it. */
    json_t *result;
    int status; /* the exit status after success */
};

struct command {
    const char *name;
    enum program program;
    enum command_group group;
    const char *usage; /* what follows the name; a line for each form */
    const char *summary;
    struct command_option options[OPTIONS_MAX];
    int min_args, max_args;
};

/* Ends with { 0 }. */
extern const struct command commands[];

typedef bool command_function(struct invocation *call, struct error *err);

/* The value given last, "" for an option that takes none, or NULL if it was not given. */
const char *option(const struct invocation *call, const char *name);
struct string_list option_all(const struct invocation *call, const char *name);
const char *option_or_empty(const struct invocation *call, const char *name);
/* The arguments from `first` on, with spaces between. */
const char *args_joined(const struct invocation *call, int first);
/* Fails with ERR_USAGE, and shows the command's forms. */
#define wrong_usage(call, err, message)                                                            \
    fail_with(err, ERR_USAGE, message, "see: airlock %s --help", (call)->command->name)

/* Gives the words of main()'s `argv` from the command's name on, and notes a --json among them. */
NEVER_NULL const char *const *command_begin(struct invocation *call, char *const *argv);
/* Fills in `call`, which brings the arena, the client and `json`. */
MUST_CHECK bool command_parse(struct invocation *call, const char *const *words, struct error *err);
/* Prints the result, or the error unless `ok`, and gives the exit status. */
int command_end(struct invocation *call, bool ok, struct error *err);

/* Whether a person typed the command and is there to be asked, and not a program. */
bool is_attended(const struct invocation *call);

/* Both print nothing under --json, and make any text harmless to a terminal. The first writes the
 * result to standard output, the second a remark to standard error. */
PRINTF_LIKE(2, 3) void say(const struct invocation *call, const char *format, ...);
PRINTF_LIKE(2, 3) void remark(const struct invocation *call, const char *format, ...);

#endif
