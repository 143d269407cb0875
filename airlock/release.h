/* The trusted last step of a draft. It believes nothing that the worker returned. */
#ifndef AIRLOCK_RELEASE_H
#define AIRLOCK_RELEASE_H

#include "airlock/meter.h"
#include "schemas/airlock.pb-c.h"
#include "schemas/codec.h"

/* Reads `level` and then `request` and `details` of a brief, or `text` of prose. Checks their
 * alphabet, renders a brief, and meters the result: it sets `text`, `lines`, `bits`, `person_bits`
 * and `word_list`. What fails a check is ERR_POLICY. Limits on size are the caller's to enforce. */
MUST_CHECK bool release_prepare(Pb__Draft *draft, struct arena *arena, struct error *err);
/* The same, for a caller that has opened the meter. Both put `details` in the order of the text. */
MUST_CHECK bool release_prepare_with(const struct meter *meter, Pb__Draft *draft,
                                     struct arena *arena, struct error *err);

/* What the local assistant is told to write, and for a brief the JSON Schema of its picks. */
const char *release_instructions(Pb__Level level, struct arena *arena);
const char *release_brief_schema(struct arena *arena);

#endif
