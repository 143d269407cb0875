/* The bytes that the person signs to let one draft out again and again, on a clock. */
#ifndef SCHEMAS_STANDING_APPROVAL_H
#define SCHEMAS_STANDING_APPROVAL_H

#include "schemas/approval.h"
#include "schemas/watches.pb-c.h"

enum { SECONDS_PER_DAY = 86400, SECONDS_PER_WEEK = 7 * SECONDS_PER_DAY };

/* A day or a week between runs, and an end that is after the start, by at most about a year. */
MUST_CHECK bool schedule_check(const Pb__Schedule *untrusted, struct error *err);

/* These two take a schedule that passed that check. The number of the latest run that was due at
 * `now`, or -1 before the first. */
int64_t schedule_run_at(const Pb__Schedule *schedule, int64_t now);
int64_t schedule_time_of(const Pb__Schedule *schedule, int64_t run);

void standing_approval_sign(struct approval approval, const Pb__Schedule *schedule,
                            const uint8_t seed[static KEY_BYTES],
                            uint8_t signature[static crypto_sign_BYTES]);
/* False also for a schedule that does not pass the check. */
MUST_CHECK bool standing_approval_verify(struct approval approval, const Pb__Schedule *schedule,
                                         struct slice untrusted_signature,
                                         const uint8_t person_key[static KEY_BYTES]);

#endif
