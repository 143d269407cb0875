/* Changing the person's never-send list. It keeps keyed hashes, so it cannot be shown. */
#ifndef TUI_ADMIN_SETUP_NEVER_SEND_H
#define TUI_ADMIN_SETUP_NEVER_SEND_H

#include "base/error.h"

/* Case, spaces and punctuation in an entry do not matter. Adding one twice is no error; removing
 * one that is not there is ERR_NOT_FOUND. */
MUST_CHECK bool never_send_add(const char *entry, struct error *err);
MUST_CHECK bool never_send_remove(const char *entry, struct error *err);
MUST_CHECK bool never_send_count(size_t *count, struct error *err);
MUST_CHECK bool never_send_clear(struct error *err);

#endif
