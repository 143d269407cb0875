/* The details of a brief, from what the assistant answered or what the person typed. */
#ifndef AIRLOCK_PICKS_H
#define AIRLOCK_PICKS_H

#include "airlock/meter.h"
#include "schemas/airlock.pb-c.h"
#include "schemas/codec.h"

struct picks {
    const struct meter *meter;
    const char *tables;
    struct arena *arena;
    Pb__Worked *out; /* gets `details` and `removed` */
    Pb__Offer **offers;
    size_t offer_count;
    bool english;               /* the request is */
    struct slice persons_words; /* the request and the shareable notes */
};

/* Whatever is not a valid pick is left out, and reported. */
void picks_from_answer(const struct picks *picks, const char *untrusted_answer);
/* A value that cannot be read is ERR_USAGE, with an example of one that can. */
MUST_CHECK bool picks_from_person(const struct picks *picks, Pb__Detail *const *details,
                                  size_t count, struct error *err);

#endif
