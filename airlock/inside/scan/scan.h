/* The scan: advice for the person. It points at what looks private, and proves nothing.
 *
 * A date, an amount or a postcode is not flagged merely for being in a file. */
#ifndef AIRLOCK_SCAN_H
#define AIRLOCK_SCAN_H

#include "airlock/meter.h"
#include "schemas/airlock.pb-c.h"
#include "schemas/codec.h"

struct scan {
    struct slice text; /* valid UTF-8 */
    bool typed;        /* by the person, whose ordinary messages are not to be interrupted */
    const char *const *local_texts;
    size_t local_count;
    const char *index, *never_send, *attached; /* folders, which may be missing */
    uint32_t files_ms;
    const struct meter *meter;
    const struct word_table *lexicon; /* the normalizer's */
    struct arena *arena;
    Pb__Worked *out; /* gets `findings` and `gaps` */
    bool *flagged;   /* scan_run()'s own: the bytes of `text` that a finding covers */
};

MUST_CHECK bool scan_run(struct scan *scan, struct error *err);

/* The rest is for the scan's own files. */

struct span {
    uint32_t start, end; /* bytes of the scanned text */
};

/* False if findings cover three quarters of it already. */
bool scan_is_new(const struct scan *scan, struct span span);
/* Adds a finding, if it is new. `note` and `disguise` may be empty. */
void scan_flag(struct scan *scan, Pb__Finding__Kind kind, struct span span, const char *note,
               const char *disguise);
void scan_gap(struct scan *scan, Pb__Gap gap);

#endif
