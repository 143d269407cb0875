#include "tui/admin/audit/checkpoint.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/kit/person_keys.h"

#define FORMAT "airlock audit checkpoint 1"
#define HEX(array) hex_of(bytes_of(array, sizeof(array)), arena)

enum { KEY_ID_BYTES = 8 };

static bool read_hex_field(const json_t *fields, const char *name, uint8_t *out, size_t size)
{
    return hex_read(slice_of(field_text(fields, name)), out, size);
}

static bool read_fields(struct checkpoint *out, const json_t *fields)
{
    if (strcmp(field_text(fields, "format"), FORMAT) != 0)
        return false;
    out->seq = (uint64_t)json_integer_value(json_object_get(fields, "seq"));
    if (!read_hex_field(fields, "installation", out->keys.installation,
                        sizeof out->keys.installation))
        return false;
    if (!read_hex_field(fields, "person_key", out->keys.person, sizeof out->keys.person))
        return false;
    if (!read_hex_field(fields, "hash", out->hash, sizeof out->hash))
        return false;
    return read_hex_field(fields, "signature", out->signature, sizeof out->signature);
}

/* Whether the installation that it names did sign this end of the log. */
static bool is_signed(const struct checkpoint *kept)
{
    if (sodium_init() < 0)
        return false;
    Pb__AuditHead head = PB__AUDIT_HEAD__INIT;
    head.seq = kept->seq;
    head.hash = bytes_of(kept->hash, sizeof kept->hash);
    head.signature = bytes_of(kept->signature, sizeof kept->signature);
    return audit_head_signed(&head, kept->keys.installation);
}

bool checkpoint_read(struct checkpoint *out, const char *path, struct error *err)
{
    struct buf text = { 0 };
    bool read = file_read(path, 64 * KIB, &text, err);
    json_t *fields = json_loads(buf_text(&text), JSON_REJECT_DUPLICATES, NULL);
    bool complete = read_fields(out, fields);
    json_decref(fields);
    buf_free(&text);
    if (complete && is_signed(out))
        return true;
    if (!read && err->code != ERR_LIMIT)
        return false; /* a file that is too long is just no checkpoint; other errors stand */
    return fail_with(
        err, ERR_FILE,
        "That file is not a checkpoint, or it was changed. Name one that `airlock audit "
        "checkpoint` wrote, or a new file for it to write.",
        "%s", path);
}

static const char *base64_of(const uint8_t *bytes, size_t len, struct arena *arena)
{
    size_t size = sodium_base64_encoded_len(len, sodium_base64_VARIANT_ORIGINAL);
    return sodium_bin2base64(arena_alloc(arena, size), size, bytes, len,
                             sodium_base64_VARIANT_ORIGINAL);
}

/* minisign puts two letters and the key's id before a key or a signature. Any id will do. */
static const char *tagged(const char letters[static 2], const uint8_t key[static KEY_BYTES],
                          const uint8_t *bytes, size_t len, struct arena *arena)
{
    uint8_t all[2 + KEY_ID_BYTES + crypto_sign_BYTES];
    memcpy(all, letters, 2);
    memcpy(all + 2, key, KEY_ID_BYTES);
    memcpy(all + 2 + KEY_ID_BYTES, bytes, len);
    return base64_of(all, 2 + KEY_ID_BYTES + len, arena);
}

/* The person's key signs a hash, then that signature and a comment. Neither is an approval, since
 * nobody can choose how they begin. */
static const char *minisign(const char *text, const char *comment,
                            const uint8_t seed[static KEY_BYTES], struct arena *arena)
{
    uint8_t key[KEY_BYTES], secret[crypto_sign_SECRETKEYBYTES], hash[crypto_generichash_BYTES_MAX];
    uint8_t second[crypto_sign_BYTES];
    struct buf first = { 0 };
    crypto_sign_seed_keypair(key, secret, seed);
    crypto_generichash(hash, sizeof hash, (const uint8_t *)text, strlen(text), NULL, 0);
    crypto_sign_detached((uint8_t *)buf_reserve(&first, crypto_sign_BYTES), NULL, hash, sizeof hash,
                         secret);
    buf_commit(&first, crypto_sign_BYTES);
    buf_puts(&first, comment);
    crypto_sign_detached(second, NULL, (const uint8_t *)first.ptr, first.len, secret);
    sodium_memzero(secret, sizeof secret);
    const char *file =
        arena_printf(arena, "untrusted comment: " FORMAT "\n%s\ntrusted comment: %s\n%s\n",
                     tagged("ED", key, (const uint8_t *)first.ptr, crypto_sign_BYTES, arena),
                     comment, base64_of(second, sizeof second, arena));
    buf_free(&first);
    return file;
}

/* The file beside a first checkpoint may be the person's own minisign key. */
static bool may_replace(const char *path, const char *text, struct error *err)
{
    if (access(path, F_OK) != 0)
        return true;
    struct buf old = { 0 };
    bool same = false;
    if (file_read(path, KIB, &old, err))
        same = strcmp(buf_text(&old), text) == 0;
    buf_free(&old);
    if (!same)
        return fail_with(err, ERR_FILE,
                         "The checkpoint's key would replace another file. Choose another name.",
                         "%s", path);
    return true;
}

const char *checkpoint_write(const struct checkpoint *head, const char *path,
                             const char *passphrase, struct arena *arena, struct error *err)
{
    uint8_t seed[KEY_BYTES];
    if (!person_seed(passphrase, seed, err))
        return NULL;
    const char *text = arena_printf(
        arena,
        "{\"format\": \"" FORMAT "\",\n \"installation\": \"%s\",\n \"person_key\": \"%s\",\n"
        " \"seq\": %" PRIu64 ",\n \"hash\": \"%s\",\n \"signature\": \"%s\"}\n",
        HEX(head->keys.installation), HEX(head->keys.person), head->seq, HEX(head->hash),
        HEX(head->signature));
    const char *comment =
        arena_printf(arena, "timestamp:%lld\trecords:%" PRIu64, (long long)time(NULL), head->seq);
    const char *signature = minisign(text, comment, seed, arena);
    sodium_memzero(seed, sizeof seed);
    const char *key = tagged("Ed", head->keys.person, head->keys.person, KEY_BYTES, arena);
    const char *key_file = arena_printf(arena, "untrusted comment: your Airlock key\n%s\n", key);
    const char *key_path = arena_printf(arena, "%s.pub", path);
    const char *signature_path = arena_printf(arena, "%s.minisig", path);
    if (!may_replace(key_path, key_file, err))
        return NULL;
    if (!file_replace(path, slice_of(text), err))
        return NULL;
    if (!file_replace(signature_path, slice_of(signature), err))
        return NULL;
    if (!file_replace(key_path, slice_of(key_file), err))
        return NULL;
    return key;
}
