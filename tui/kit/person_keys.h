/* Making the keys, and signing with the person's. */
#ifndef TUI_KIT_PERSON_KEYS_H
#define TUI_KIT_PERSON_KEYS_H

#include "schemas/keys.h"
#include "schemas/watches.pb-c.h"

bool keys_exist(void);
/* Fails if there are none, though this home has been used. New ones would not fit its log. */
MUST_CHECK bool keys_not_lost(struct error *err);
/* Makes all of them or none, and never replaces any. */
MUST_CHECK bool keys_create(struct error *err);

/* Whether the signing key has a passphrase. */
bool keys_locked(void);
/* "" stands for no passphrase. A wrong one is ERR_POLICY. Each use takes a second or so. */
MUST_CHECK bool keys_set_passphrase(const char *old, const char *new, struct error *err);
/* The caller wipes it. */
MUST_CHECK bool person_seed(const char *passphrase, uint8_t seed[static KEY_BYTES],
                            struct error *err);
/* A one-time approval, or with a `schedule` a standing one. */
MUST_CHECK bool person_sign(const char *draft, const char *digest, const Pb__Schedule *schedule,
                            const char *passphrase, uint8_t signature[static crypto_sign_BYTES],
                            struct error *err);

#endif
