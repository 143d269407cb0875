/* Running the airlock's worker in a throwaway cell. */
#ifndef IPC_WORKER_CALL_H
#define IPC_WORKER_CALL_H

#include "base/cell.h"
#include "schemas/airlock.pb-c.h"
#include "schemas/codec.h"

/* The result is well formed, and no more to be believed than the text that went in. */
MUST_CHECK Pb__Worked *worker_call(const char *profile, const Pb__Work *work, struct arena *arena,
                                   struct error *err);

/* The scan of a typed message, in two steps. If the first was left out, or its cell has died or is
 * out of date, the second builds a new one. */
void scanner_build_ahead(struct cell_ahead *cell);
MUST_CHECK Pb__Worked *scanner_call(struct cell_ahead *cell, const Pb__Work *work,
                                    struct arena *arena, struct error *err);

#endif
