/* Loads key files, and makes the ids and digests that name things. */
#include "schemas/keys.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"

/* Reads straight into `out`, so that no copy of a secret is left in a buffer. */
static bool read_key(const char *path, uint8_t out[static KEY_BYTES])
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    uint8_t extra;
    bool ok = read(fd, out, KEY_BYTES) == KEY_BYTES;
    if (ok)
        ok = read(fd, &extra, 1) == 0; /* a longer file is not a key */
    close(fd);
    return ok;
}

bool key_load(const char *name, uint8_t out[static KEY_BYTES], struct error *err)
{
    return key_load_from(path_in(PLACE_STATE, ""), name, out, err);
}

bool key_load_from(const char *state, const char *name, uint8_t out[static KEY_BYTES],
                   struct error *err)
{
    char *path = xasprintf("%s/keys/%s", state, name);
    bool ok = sodium_init() >= 0 && read_key(path, out);
    if (!ok)
        error_set(err, ERR_STORE, "A key is missing or damaged. Restore it from a backup.", path);
    free(path);
    return ok;
}

void id_random(char out[static ID_CHARS + 1])
{
    uint8_t bytes[ID_CHARS / 2];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(out, ID_CHARS + 1, bytes, sizeof bytes);
}

bool id_valid(const char *untrusted_id)
{
    return strspn(untrusted_id, "0123456789abcdef") == ID_CHARS && untrusted_id[ID_CHARS] == '\0';
}

void digest_of(struct slice bytes, char out[static DIGEST_CHARS + 1])
{
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)bytes.ptr, bytes.len);
    sodium_bin2hex(out, DIGEST_CHARS + 1, hash, sizeof hash);
}
