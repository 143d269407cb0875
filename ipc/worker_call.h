/* Running the airlock's worker in a throwaway cell. */
#ifndef IPC_WORKER_CALL_H
#define IPC_WORKER_CALL_H

#include "schemas/airlock.pb-c.h"
#include "schemas/codec.h"

/* The result is well formed, and no more to be believed than the text that went in. */
MUST_CHECK Pb__Worked *worker_call(const char *profile, const Pb__Work *work, struct arena *arena,
                                   struct error *err);

#endif
