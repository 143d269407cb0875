/* Erasing a conversation, or a file's draft, for good. */
#ifndef TUI_TALK_FORGET_H
#define TUI_TALK_FORGET_H

#include "tui/kit/client.h"

/* What to tell the person before they decide. */
extern const char forget_warning[];

/* Has the router do it. Gives what is kept, in sentences, a line for each; NULL on failure. */
MUST_CHECK const char *forget(struct client *client, const char *id, struct arena *arena,
                              struct error *err);

#endif
