/* The hashes that chain the audit log. Stored logs depend on every byte that is hashed here, and on
 * their order. */
#include "schemas/audit_chain.h"

#include <endian.h>
#include <inttypes.h>

#include "schemas/codec.h"

static void add_number(crypto_generichash_state *state, uint64_t number)
{
    uint64_t big_endian = htobe64(number);
    crypto_generichash_update(state, (const uint8_t *)&big_endian, sizeof big_endian);
}

/* The length goes first, so that bytes cannot be moved from one field to the next unnoticed. */
static void add_field(crypto_generichash_state *state, struct slice field)
{
    add_number(state, field.len);
    crypto_generichash_update(state, (const uint8_t *)field.ptr, field.len);
}

void audit_content_hash(struct slice salt, const char *content,
                        uint8_t out[static AUDIT_HASH_BYTES])
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, AUDIT_HASH_BYTES);
    add_field(&state, salt);
    add_field(&state, slice_of(content));
    crypto_generichash_final(&state, out, AUDIT_HASH_BYTES);
}

void audit_record_hash(const uint8_t previous[static AUDIT_HASH_BYTES],
                       const Pb__AuditRecord *record, uint8_t out[static AUDIT_HASH_BYTES])
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, AUDIT_HASH_BYTES);
    crypto_generichash_update(&state, previous, AUDIT_HASH_BYTES);
    add_number(&state, record->seq);
    add_number(&state, (uint64_t)record->time);
    add_field(&state, slice_of(record->kind));
    add_field(&state, slice_of(record->conversation));
    add_field(&state, slice_of(record->facts));
    add_field(&state, slice_of_bytes(record->content_hash));
    crypto_generichash_final(&state, out, AUDIT_HASH_BYTES);
}

void audit_head_statement(uint64_t seq, const uint8_t hash[static AUDIT_HASH_BYTES],
                          struct buf *out)
{
    char hex[2 * AUDIT_HASH_BYTES + 1];
    sodium_bin2hex(hex, sizeof hex, hash, AUDIT_HASH_BYTES);
    buf_printf(out, "airlock audit head 1\n%" PRIu64 "\n%s\n", seq, hex);
}

bool audit_head_signed(const Pb__AuditHead *untrusted_head,
                       const uint8_t installation[static KEY_BYTES])
{
    if (untrusted_head->hash.len != AUDIT_HASH_BYTES ||
        untrusted_head->signature.len != crypto_sign_BYTES)
        return false;
    struct buf text = { 0 };
    audit_head_statement(untrusted_head->seq, untrusted_head->hash.data, &text);
    bool ok = crypto_sign_verify_detached(untrusted_head->signature.data, (const uint8_t *)text.ptr,
                                          text.len, installation) == 0;
    buf_free(&text);
    return ok;
}
