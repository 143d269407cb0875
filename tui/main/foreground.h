/* Who has the terminal, while Airlock shows screens.
 *
 * Each screen's program has a process group of its own, and the monitor passes the terminal among
 * them as a shell would. In one group, the shell's `fg` would wake a program that the monitor had
 * stopped. For a plain command none of this applies, and these functions do nothing. */
#ifndef TUI_MAIN_FOREGROUND_H
#define TUI_MAIN_FOREGROUND_H

#include <sys/types.h>

#include "base/error.h"

MUST_CHECK bool foreground_begin(struct error *err);
bool foreground_has_begun(void);
void foreground_end(void);

/* Safe between fork() and exec(). */
void foreground_give(pid_t group);
/* Undoes what the last program may have set, so that the next is seen, and reads only new keys. */
void foreground_wipe(void);
/* Echo and whole lines, as the shell had them. */
void foreground_use_shell_settings(void);
/* For a program that was killed while it had the screen. */
void foreground_tidy_up(void);
/* Stops the monitor, and returns once the shell has given it the terminal again. */
void foreground_suspend(void);

#endif
