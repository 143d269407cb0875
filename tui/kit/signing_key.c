/* The person's signing key on the disk: its seed, or the seed sealed under a passphrase. */
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/paths.h"
#include "schemas/standing_approval.h"
#include "tui/kit/person_keys.h"

#define KEY_NAME "person/sign"
#define KEY_PATH path_in(PLACE_STATE, "keys/" KEY_NAME)

/* Form 1: Argon2id with 3 passes over 256 MiB, then XSalsa20-Poly1305. */
enum { FORM = 1, PASSES = 3 };
#define MEMORY (256 * MIB)

struct sealed_key {
    uint8_t form;
    uint8_t salt[crypto_pwhash_SALTBYTES];
    uint8_t nonce[crypto_secretbox_NONCEBYTES];
    uint8_t box[KEY_BYTES + crypto_secretbox_MACBYTES];
};

bool keys_locked(void)
{
    struct stat info;
    return stat(KEY_PATH, &info) == 0 && info.st_size == sizeof(struct sealed_key);
}

/* Turns the passphrase into the key that seals the seed. */
static bool derive(const struct sealed_key *sealed, const char *passphrase,
                   uint8_t key[static crypto_secretbox_KEYBYTES], struct error *err)
{
    int result = sodium_init();
    if (result >= 0)
        result = crypto_pwhash(key, crypto_secretbox_KEYBYTES, passphrase, strlen(passphrase),
                               sealed->salt, PASSES, MEMORY, crypto_pwhash_ALG_ARGON2ID13);
    if (result != 0)
        return fail(err, ERR_FAILED,
                    "Checking the passphrase needs 256 MiB of memory. Close something.");
    return true;
}

static bool unseal(struct slice file, const char *passphrase, uint8_t seed[static KEY_BYTES],
                   struct error *err)
{
    const struct sealed_key *sealed = (const void *)file.ptr;
    if (file.len != sizeof *sealed || sealed->form != FORM)
        return fail(err, ERR_STORE,
                    "Your key is damaged, or from a newer Airlock. Restore a backup.");
    uint8_t key[crypto_secretbox_KEYBYTES];
    bool ok = false;
    if (!derive(sealed, passphrase, key, err))
        goto out;
    if (crypto_secretbox_open_easy(seed, sealed->box, sizeof sealed->box, sealed->nonce, key) !=
        0) {
        error_set(err, ERR_POLICY, "That is not your passphrase, so nothing was done. Try again.",
                  "");
        goto out;
    }
    ok = true;
out:
    sodium_memzero(key, sizeof key);
    return ok;
}

bool person_seed(const char *passphrase, uint8_t seed[static KEY_BYTES], struct error *err)
{
    if (!keys_locked())
        return key_load(KEY_NAME, seed, err);
    struct buf file = { 0 };
    bool ok = file_read(KEY_PATH, sizeof(struct sealed_key), &file, err);
    if (ok)
        ok = unseal(buf_slice(&file), passphrase, seed, err);
    buf_free(&file);
    return ok;
}

static bool store_seed(const uint8_t seed[static KEY_BYTES], const char *passphrase,
                       struct error *err)
{
    if (passphrase[0] == '\0')
        return file_replace(KEY_PATH, (struct slice){ (const char *)seed, KEY_BYTES }, err);
    struct sealed_key sealed = { .form = FORM };
    uint8_t key[crypto_secretbox_KEYBYTES];
    randombytes_buf(sealed.salt, sizeof sealed.salt);
    randombytes_buf(sealed.nonce, sizeof sealed.nonce);
    bool ok = derive(&sealed, passphrase, key, err);
    if (ok)
        ok = crypto_secretbox_easy(sealed.box, seed, KEY_BYTES, sealed.nonce, key) == 0;
    sodium_memzero(key, sizeof key);
    if (!ok)
        return false;
    return file_replace(KEY_PATH, (struct slice){ (const char *)&sealed, sizeof sealed }, err);
}

bool keys_set_passphrase(const char *old, const char *new, struct error *err)
{
    uint8_t seed[KEY_BYTES];
    bool ok = person_seed(old, seed, err);
    if (ok)
        ok = store_seed(seed, new, err);
    sodium_memzero(seed, sizeof seed);
    return ok;
}

bool person_sign(const char *draft, const char *digest, const Pb__Schedule *schedule,
                 const char *passphrase, uint8_t signature[static crypto_sign_BYTES],
                 struct error *err)
{
    uint8_t installation[KEY_BYTES];
    if (!key_load("public/router-sign", installation, err))
        return false;
    uint8_t seed[KEY_BYTES];
    bool ok = person_seed(passphrase, seed, err);
    struct approval approval = { installation, draft, digest };
    if (ok && schedule == NULL)
        approval_sign(approval, seed, signature);
    else if (ok)
        standing_approval_sign(approval, schedule, seed, signature);
    sodium_memzero(seed, sizeof seed);
    return ok;
}
