/* The export that can be verified: JSON Lines, a record on each, then the signed head. */
#ifndef TUI_ADMIN_AUDIT_LINES_H
#define TUI_ADMIN_AUDIT_LINES_H

#include <stdio.h>

#include "tui/admin/audit/log.h"

void lines_write_record(FILE *out, const Pb__AuditRecord *record);
void lines_write_head(FILE *out, const Pb__AuditHead *head, bool public_only);

/* What a file held besides its records. */
struct lines {
    Pb__AuditHead head;
    bool public_only; /* it says that private content was left out */
    bool unreadable;  /* reading ended at a line that is no record, or that follows the head */
    uint8_t hash[AUDIT_HASH_BYTES], signature[crypto_sign_BYTES];
};
MUST_CHECK bool lines_read(struct lines *out, const char *path, log_visitor *visit, void *context,
                           struct error *err);

#endif
