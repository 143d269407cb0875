/* How far the index of the shared folders has come, as airlock-index last left it. */
#ifndef IPC_INDEX_STATUS_H
#define IPC_INDEX_STATUS_H

#include "schemas/codec.h"
#include "schemas/files.pb-c.h"

#define INDEX_STATUS_FILE "index.status"

/* Reads one small file, so a screen may ask every second. All is zero before the first update. */
NEVER_NULL const Pb__IndexStatus *index_status(struct arena *arena);
/* For whoever holds the index's lock. It is only news, so a failure stops nothing. */
void index_status_write(const Pb__IndexStatus *status);

#endif
