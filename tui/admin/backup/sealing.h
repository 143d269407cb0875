/* Encrypting a backup with a passphrase. docs/audit.md gives the format. */
#ifndef TUI_ADMIN_BACKUP_SEALING_H
#define TUI_ADMIN_BACKUP_SEALING_H

#include "base/error.h"

/* Whether the file starts as an encrypted backup. */
bool sealing_is_used(int fd);
/* Both read all of `from`, and append to `to`. After a failure, `to` must be thrown away. */
MUST_CHECK bool sealing_close(int from, int to, const char *passphrase, struct error *err);
MUST_CHECK bool sealing_open(int from, int to, const char *passphrase, struct error *err);

#endif
