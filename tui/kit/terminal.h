/* Taking over the terminal, and giving it back whatever happens. */
#ifndef TUI_KIT_TERMINAL_H
#define TUI_KIT_TERMINAL_H

#include "base/error.h"

MUST_CHECK bool terminal_start(struct error *err);
/* If a signal asked the program to end, this ends it with that signal. */
void terminal_stop(void);

/* Readable when a signal has come. Then call terminal_take_signals(), which is false for one that
 * asks the program to end. */
int terminal_signal_fd(void);
bool terminal_take_signals(void);

/* Stops the program until its shell continues it. */
void terminal_suspend(void);
/* Lends the terminal to the person's $VISUAL or $EDITOR, and waits. */
MUST_CHECK bool terminal_edit(const char *path, struct error *err);

#endif
