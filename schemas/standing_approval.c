/* The statement's first line differs from that of a one-time approval, so that neither signature
 * can pass for the other. */
#include "schemas/standing_approval.h"

#include <inttypes.h>

/* A leap year, and the rest of its last day. */
enum { LONGEST_SECONDS = 367 * SECONDS_PER_DAY };
#define LATEST_START (INT64_C(1) << 40) /* so that no sum of times overflows */

bool schedule_check(const Pb__Schedule *untrusted, struct error *err)
{
    if (untrusted->period != SECONDS_PER_DAY && untrusted->period != SECONDS_PER_WEEK)
        return fail(err, ERR_USAGE, "A watch runs every day or every week.");
    if (untrusted->start <= 0 || untrusted->start > LATEST_START)
        return fail(err, ERR_USAGE, "The watch has no start. Check this computer's clock.");
    if (untrusted->until <= untrusted->start)
        return fail(err, ERR_USAGE, "That end date is past. Give a later one.");
    if (untrusted->until - untrusted->start > LONGEST_SECONDS)
        return fail(err, ERR_LIMIT,
                    "A watch lasts a year at most. Give an earlier end date, and sign a new one "
                    "then.");
    return true;
}

int64_t schedule_run_at(const Pb__Schedule *schedule, int64_t now)
{
    if (now < schedule->start)
        return -1;
    return (now - schedule->start) / schedule->period;
}

int64_t schedule_time_of(const Pb__Schedule *schedule, int64_t run)
{
    return schedule->start + run * schedule->period;
}

static struct buf statement(struct approval approval, const Pb__Schedule *schedule)
{
    char installation[2 * KEY_BYTES + 1];
    sodium_bin2hex(installation, sizeof installation, approval.installation, KEY_BYTES);
    struct buf text = { 0 };
    buf_printf(&text, "airlock standing approval 1\n%s\n%s\n%s\n", installation, approval.draft,
               approval.digest);
    buf_printf(&text, "%" PRId64 "\n%" PRId64 "\n%" PRId64 "\n", schedule->period, schedule->start,
               schedule->until);
    return text;
}

void standing_approval_sign(struct approval approval, const Pb__Schedule *schedule,
                            const uint8_t seed[static KEY_BYTES],
                            uint8_t signature[static crypto_sign_BYTES])
{
    uint8_t public_key[crypto_sign_PUBLICKEYBYTES], secret_key[crypto_sign_SECRETKEYBYTES];
    struct buf text = statement(approval, schedule);
    crypto_sign_seed_keypair(public_key, secret_key, seed);
    crypto_sign_detached(signature, NULL, (const uint8_t *)text.ptr, text.len, secret_key);
    sodium_memzero(secret_key, sizeof secret_key);
    buf_free(&text);
}

bool standing_approval_verify(struct approval approval, const Pb__Schedule *schedule,
                              struct slice untrusted_signature,
                              const uint8_t person_key[static KEY_BYTES])
{
    struct error unusable;
    if (untrusted_signature.len != crypto_sign_BYTES || !schedule_check(schedule, &unusable))
        return false;
    struct buf text = statement(approval, schedule);
    int result = crypto_sign_verify_detached((const uint8_t *)untrusted_signature.ptr,
                                             (const uint8_t *)text.ptr, text.len, person_key);
    buf_free(&text);
    return result == 0;
}
