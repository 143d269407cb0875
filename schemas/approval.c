/* Signs and verifies approvals. The statement names the installation, the draft and the digest of
 * its text, so a signature is good for nothing else. */
#include "schemas/approval.h"

static struct buf statement(struct approval approval)
{
    char installation[2 * KEY_BYTES + 1];
    sodium_bin2hex(installation, sizeof installation, approval.installation, KEY_BYTES);
    struct buf text = { 0 };
    buf_printf(&text, "airlock approval 1\n%s\n%s\n%s\n", installation, approval.draft,
               approval.digest);
    return text;
}

void approval_sign(struct approval approval, const uint8_t seed[static KEY_BYTES],
                   uint8_t signature[static crypto_sign_BYTES])
{
    uint8_t public_key[crypto_sign_PUBLICKEYBYTES], secret_key[crypto_sign_SECRETKEYBYTES];
    struct buf text = statement(approval);
    crypto_sign_seed_keypair(public_key, secret_key, seed);
    crypto_sign_detached(signature, NULL, (const uint8_t *)text.ptr, text.len, secret_key);
    sodium_memzero(secret_key, sizeof secret_key);
    buf_free(&text);
}

bool approval_verify(struct approval approval, struct slice untrusted_signature,
                     const uint8_t person_key[static KEY_BYTES])
{
    if (untrusted_signature.len != crypto_sign_BYTES)
        return false;
    struct buf text = statement(approval);
    int result = crypto_sign_verify_detached((const uint8_t *)untrusted_signature.ptr,
                                             (const uint8_t *)text.ptr, text.len, person_key);
    buf_free(&text);
    return result == 0;
}
