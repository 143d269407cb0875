/* How talk, review, audit and admin begin and end. The airlock command starts each of them, either
 * for a command or for an errand (see errand.h). */
#ifndef TUI_KIT_PROGRAM_H
#define TUI_KIT_PROGRAM_H

#include "tui/kit/command.h"

struct command_handler {
    const char *name;
    command_function *run;
};

/* Call it first. If it fails, it has said why. */
MUST_CHECK bool program_start(void);
bool program_has_errand(char *const *argv);

/* Runs the command on main()'s command line, and gives the exit status. `handlers` ends with { 0 }.
 */
int program_run_command(char *const *argv, const struct command_handler *handlers);
/* Runs another command of this program. `call` brings the arena, the client and `json`. */
MUST_CHECK bool command_run(struct invocation *call, const char *const *words, struct error *err);

#endif
