/* A head to keep elsewhere, against which a log that was cut or rolled back does not verify.
 * It is a JSON object with both keys and the signed head. The person's key signs it for minisign.
 */
#ifndef TUI_ADMIN_AUDIT_CHECKPOINT_H
#define TUI_ADMIN_AUDIT_CHECKPOINT_H

#include "tui/admin/audit/verify.h"

MUST_CHECK bool checkpoint_read(struct checkpoint *out, const char *path, struct error *err);
/* Writes PATH, and for minisign PATH.minisig and PATH.pub. Gives the public key as it spells it. */
MUST_CHECK const char *checkpoint_write(const struct checkpoint *head, const char *path,
                                        const char *passphrase, struct arena *arena,
                                        struct error *err);

#endif
