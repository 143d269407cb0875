/* Text that is typed but not sent. It is kept for each conversation apart, so that it survives a
 * crash and never follows the person to the other side. */
#ifndef TUI_TALK_UNSENT_H
#define TUI_TALK_UNSENT_H

#include "base/arena.h"

/* `name` is a conversation's id, or a side's name for a chat that has not begun. Empty text removes
 * what was kept. */
bool unsent_store(const char *name, struct slice text);
const char *unsent_load(const char *name, struct arena *arena);
/* The name that was stored last, or NULL. */
const char *unsent_latest(struct arena *arena);

#endif
