/* Putting the web side on a second machine, over OpenSSH. */
#ifndef TUI_ADMIN_SETUP_REMOTE_H
#define TUI_ADMIN_SETUP_REMOTE_H

#include "base/settings.h"

struct remote_wish {
    const char *target; /* USER@HOST, or a name in the person's SSH settings */
    const char *port;   /* or "" */
    bool anyway;        /* even if that machine's doctor finds a fault */
};

/* Both log in as the person would, so ssh may ask on the terminal for a password.
 * `*untrusted_report` is what that machine's doctor said, and is set on failure too. */
MUST_CHECK bool remote_add(struct remote_wish wish, const char **untrusted_report,
                           struct arena *arena, struct error *err);
/* `*key_was_removed` is false if that machine could not be reached. The key is destroyed anyway. */
MUST_CHECK bool remote_remove(bool *key_was_removed, struct arena *arena, struct error *err);
/* Opens the link and closes it. Gives the release that the far machine says it has. */
MUST_CHECK const char *remote_try(const struct settings *settings, struct arena *arena,
                                  struct error *err);

#endif
