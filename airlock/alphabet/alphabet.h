/* The trusted check on what the normalizer returned. It links no parser. */
#ifndef AIRLOCK_ALPHABET_H
#define AIRLOCK_ALPHABET_H

#include "base/buf.h"
#include "base/error.h"

/* Fails with ERR_POLICY unless every character is one that canonical prose may hold there. */
MUST_CHECK bool alphabet_check(struct slice untrusted_text, struct error *err);

#endif
