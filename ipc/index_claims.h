/* Asking slow work on the index to stand back. A claim is a read lock on one byte of a file, so
 * making one never waits, and it ends with the process that made it. */
#ifndef IPC_INDEX_CLAIMS_H
#define IPC_INDEX_CLAIMS_H

#include "base/error.h"

enum index_claim {
    CLAIM_UPDATE, /* an answer waits for the index: every other update gives way */
    CLAIM_MACHINE /* the person is waiting for something: work in the background pauses */
};

MUST_CHECK bool index_claims_open(int *claims, struct error *err);
void index_claim(int claims, enum index_claim claim, bool held);
/* Whether anyone else holds it. */
bool index_claimed(int claims, enum index_claim claim);

#endif
