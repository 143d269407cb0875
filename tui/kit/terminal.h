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
/* Before and after the person's editor has the terminal. */
void terminal_give_back(void);
void terminal_take_again(void);
/* After another of our programs has drawn on it. The next picture is drawn whole. */
void terminal_take_over(void);
/* Shows these lines, which are harmless already, alone on the screen until a key is pressed. The
 * terminal wraps a long one itself, so that it can be clicked or copied whole. */
void terminal_show_lines(const char *const *texts, size_t count);

#endif
