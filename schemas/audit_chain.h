/* How audit records are hashed and their head is signed. docs/audit.md gives the same in words. */
#ifndef SCHEMAS_AUDIT_CHAIN_H
#define SCHEMAS_AUDIT_CHAIN_H

#include "schemas/audit.pb-c.h"
#include "schemas/keys.h"

enum { AUDIT_HASH_BYTES = 32, AUDIT_SALT_BYTES = 16 };

void audit_content_hash(struct slice salt, const char *content,
                        uint8_t out[static AUDIT_HASH_BYTES]);
/* `previous` is all zeros for the first record, and may be the same array as `out`. */
void audit_record_hash(const uint8_t previous[static AUDIT_HASH_BYTES],
                       const Pb__AuditRecord *record, uint8_t out[static AUDIT_HASH_BYTES]);
/* Appends the text that the log's key signs. */
void audit_head_statement(uint64_t seq, const uint8_t hash[static AUDIT_HASH_BYTES],
                          struct buf *out);
MUST_CHECK bool audit_head_signed(const Pb__AuditHead *untrusted_head,
                                  const uint8_t installation[static KEY_BYTES]);

#endif
