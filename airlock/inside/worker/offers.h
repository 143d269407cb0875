/* Finding the shareable note that says the same as a pick. A note is far cheaper to send. */
#ifndef AIRLOCK_OFFERS_H
#define AIRLOCK_OFFERS_H

#include "airlock/inside/worker/picks.h"

/* Gives the value of a NOTE detail, or NULL. `given` is the pick as it was written, and `spelled`
 * its one spelling, or NULL if it has none. */
const char *offer_like(const struct picks *picks, Pb__Detail__Kind kind, const char *given,
                       const char *spelled);

#endif
