/* Encrypting a backup with a passphrase.
 *
 * The file is the line "airlock encrypted backup 1", a salt of 16 bytes, and one libsodium
 * secretstream (XChaCha20-Poly1305). Its key is Argon2id of the passphrase, with 3 passes over
 * 256 MiB. The first message is empty. The others hold the backup, 64 KiB each, and the first that
 * is shorter has the final tag. */
#ifndef TUI_ADMIN_BACKUP_SEALING_H
#define TUI_ADMIN_BACKUP_SEALING_H

#include "base/error.h"

/* Whether the file starts as an encrypted backup. */
bool sealing_is_used(int fd);
/* Both read all of `from`, and append to `to`. After a failure, `to` must be thrown away. */
MUST_CHECK bool sealing_close(int from, int to, const char *passphrase, struct error *err);
MUST_CHECK bool sealing_open(int from, int to, const char *passphrase, struct error *err);

#endif
