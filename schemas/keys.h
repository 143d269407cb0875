/* The key files of one installation, under keys/ in the state folder. Each holds raw bytes.
 *
 *   person/connect    the monitor reads it, and airlock-intake to record a fetch
 *   person/sign       review does, and admin for a checkpoint, a backup or a passphrase
 *   router/connect    only the router does
 *   router/sign       the router does, and admin to record a restore
 *   public/           the four public keys, as person-connect and so on */
#ifndef SCHEMAS_KEYS_H
#define SCHEMAS_KEYS_H

#include <sodium.h>

#include "base/buf.h"
#include "base/error.h"

/* CURVE keys, Ed25519 public keys and Ed25519 seeds all have this size. */
enum { KEY_BYTES = 32, ID_CHARS = 16, DIGEST_CHARS = 2 * crypto_hash_sha256_BYTES };

MUST_CHECK bool key_load(const char *name, uint8_t out[static KEY_BYTES], struct error *err);
/* From another state folder, such as an unpacked backup. */
MUST_CHECK bool key_load_from(const char *state, const char *name, uint8_t out[static KEY_BYTES],
                              struct error *err);

/* Names a conversation or a draft. It is random, so it tells nothing of any other. */
void id_random(char out[static ID_CHARS + 1]);
bool id_valid(const char *untrusted_id);
/* SHA-256, in lower-case hex. */
void digest_of(struct slice bytes, char out[static DIGEST_CHARS + 1]);

#endif
