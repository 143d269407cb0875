/* Asking for the passphrase of the signing key or of a backup, in a command. */
#ifndef TUI_KIT_PASSPHRASE_H
#define TUI_KIT_PASSPHRASE_H

#include "base/error.h"

enum { PASSPHRASE_MAX = 1024 };

/* Asks on the terminal without echo, or else takes a line of standard input. The caller wipes it.
 */
MUST_CHECK bool input_passphrase(const char *prompt, char out[static PASSPHRASE_MAX],
                                 struct error *err);
/* Whether input_passphrase() could give it. */
bool passphrase_can_be_typed(const char *passphrase);

#endif
