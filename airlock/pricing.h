/* What the details of a brief cost, as a whole. */
#ifndef AIRLOCK_PRICING_H
#define AIRLOCK_PRICING_H

#include "airlock/known.h"
#include "airlock/meter.h"

/* Adds the cost of the details that one author chose. They must be distinct. False if one is
 * misspelled. */
MUST_CHECK bool pricing_add(const struct meter *meter, const struct known *known,
                            const Pb__Draft *untrusted_draft, bool by_person, uint64_t *cost);

#endif
