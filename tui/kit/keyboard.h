/* What the terminal sends, a byte or a named key at a time. Curses can do this, but it asks the
 * system for each byte alone, and so takes seconds over a long paste. */
#ifndef TUI_KIT_KEYBOARD_H
#define TUI_KIT_KEYBOARD_H

/* How long the rest of a key's sequence, or of a long paste, may take to come. */
enum { SEQUENCE_MS = 50 };

/* Waits up to `ms`. Gives a byte, the code that curses has for a sequence, or its ERR. */
int keyboard_next(int ms);
/* Makes keyboard_next() give that once more. */
void keyboard_put_back(int code);
/* Drops what was read from the terminal and has not been taken. */
void keyboard_forget(void);

#endif
