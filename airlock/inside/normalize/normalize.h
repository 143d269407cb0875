/* Prose in its one canonical form.
 *
 * It misses about 4 in 100 random base64 codes of 16 characters, and 3 in 1,000 of 20.
 * tests/cases/normalize.jsonl has examples of what it changes and what it keeps. */
#ifndef AIRLOCK_NORMALIZE_H
#define AIRLOCK_NORMALIZE_H

#include "schemas/codec.h"
#include "schemas/removal.pb-c.h"

#define NORMALIZE_MAX MIB

struct normalized {
    const char *text; /* with no line end after its last line */
    Pb__Removal **removed;
    size_t removed_count;
    bool english; /* it was surely in English */
};

/* Takes any bytes, up to NORMALIZE_MAX. `tables` is the folder of our tables. */
MUST_CHECK bool normalize(struct slice untrusted_text, const char *tables, struct arena *arena,
                          struct normalized *out, struct error *err);

/* What is known of a text from outside it. */
struct surroundings {
    bool english; /* it stands in an English text. Alone, "centre" could be French. */
    /* A word that stands in here is not given its US spelling. Both spellings can then cross, and
     * the meter charges for the choice as for any other between two words. */
    struct slice spelled_rightly;
};

/* The same, with what is known. */
MUST_CHECK bool normalize_amid(struct surroundings surroundings, struct slice untrusted_text,
                               const char *tables, struct arena *arena, struct normalized *out,
                               struct error *err);

/* The same for what the person typed. All that can be seen stays as it is. What is invisible goes,
 * and white space is tidied. */
MUST_CHECK bool normalize_typed(struct slice untrusted_text, const char *tables,
                                struct arena *arena, struct normalized *out, struct error *err);

#endif
