/* What is said to the terminal without curses. */
#ifndef TUI_KIT_TERMINAL_MODES_H
#define TUI_KIT_TERMINAL_MODES_H

/* Pastes come in brackets, and a row that is wider than we think does not wrap into the gutter. */
#define OUR_MODES "\033[?2004h\033[?7l"
#define USUAL_MODES "\033[?2004l\033[?7h"

/* Our screen is emptied before it is left. On leaving, tmux wraps it to the size that the window
 * had at first, and whatever then does not fit goes into the scrollback. */
#define EMPTY_SCREEN "\033[m\033[H\033[2J"

/* For when curses cannot tidy up: plain text, a cursor, ordinary keys, and the shell's screen. That
 * may be showing already, so it first goes to ours, which is the one to empty. */
#define SHELL_SCREEN "\033[?1049h" EMPTY_SCREEN USUAL_MODES "\033[?25h\033[?1l\033>\033[?1049l"

#endif
