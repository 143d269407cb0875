/* The account of what was taken out. Counts are exact; samples are bounded. */
#ifndef AIRLOCK_NORMALIZE_REPORT_H
#define AIRLOCK_NORMALIZE_REPORT_H

#include "schemas/codec.h"
#include "schemas/removal.pb-c.h"

#define REMOVED(kind) PB__REMOVAL__KIND__##kind
/* For a step that takes nothing out of the text as it was given. */
#define UNREPORTED ((Pb__Removal__Kind)(REMOVED(SPELLING) + 1))

struct report {
    struct arena *arena;
    Pb__Removal **removed;
    size_t count;
    struct {
        Pb__Removal *latest;
        unsigned entries, samples;
    } kinds[REMOVED(SPELLING) + 1];
    bool ignore_style; /* later passes would count again what the first one did */
};

void report_add(struct report *report, Pb__Removal__Kind kind, struct slice untrusted_sample);
void report_character(struct report *report, Pb__Removal__Kind kind, int32_t code_point);
/* Reads a message in all the invisible characters of a text, which were reported one by one. */
void report_invisible_message(struct report *report, struct slice characters);

/* Both append to `out` whatever readable text they find. */
void decode_invisible(struct slice characters, struct buf *out);
void decode_visible(struct slice text, struct buf *out);

#endif
