/* The trusted last step of a draft. It believes nothing that the worker returned. */
#ifndef AIRLOCK_RELEASE_H
#define AIRLOCK_RELEASE_H

#include "airlock/known.h"
#include "airlock/meter.h"
#include "schemas/airlock.pb-c.h"
#include "schemas/codec.h"

/* What a draft is priced by. */
struct prices {
    const struct meter *meter;
    const struct known *known;
};

/* Reads `level`, and then `text` of prose, or else `request`, `suggested` and `details`. Checks
 * their alphabet, renders a brief, and meters the result: it sets `text`, `lines`, `bits`,
 * `person_bits` and `word_list`, and puts `details` in the order of the text. What fails a check is
 * ERR_POLICY. Limits on size are the caller's to enforce. */
MUST_CHECK bool release_prepare(struct prices prices, Pb__Draft *draft, struct arena *arena,
                                struct error *err);

/* What the local assistant is told to write, and for a brief the JSON Schema of its picks. */
const char *release_instructions(Pb__Level level, uint32_t budget, struct arena *arena);
const char *release_brief_schema(struct arena *arena);

#endif
