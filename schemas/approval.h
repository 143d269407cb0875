/* The bytes that the person signs to let one draft out, once. */
#ifndef SCHEMAS_APPROVAL_H
#define SCHEMAS_APPROVAL_H

#include "schemas/keys.h"

/* An installation is named by the public key that signs its log. */
struct approval {
    const uint8_t *installation;
    const char *draft;
    const char *digest;
};

void approval_sign(struct approval approval, const uint8_t seed[static KEY_BYTES],
                   uint8_t signature[static crypto_sign_BYTES]);
MUST_CHECK bool approval_verify(struct approval approval, struct slice untrusted_signature,
                                const uint8_t person_key[static KEY_BYTES]);

#endif
