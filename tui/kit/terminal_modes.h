/* What is said to the terminal without curses. */
#ifndef TUI_KIT_TERMINAL_MODES_H
#define TUI_KIT_TERMINAL_MODES_H

/* Pastes come in brackets, and a row that is wider than we think does not wrap into the gutter. */
#define OUR_MODES "\033[?2004h\033[?7l"
#define USUAL_MODES "\033[?2004l\033[?7h"

/* For when curses cannot tidy up: plain text, a cursor, ordinary keys, and the shell's screen. */
#define SHELL_SCREEN USUAL_MODES "\033[m\033[?25h\033[?1l\033>\033[?1049l"

#endif
