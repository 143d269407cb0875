/* A restore turns back the conversations, but never the record of what left. */
#ifndef TUI_ADMIN_BACKUP_CARRY_H
#define TUI_ADMIN_BACKUP_CARRY_H

#include "tui/admin/audit/verify.h"

struct carried {
    bool complete;          /* this home's log went on from the backup's, and all of it was kept */
    uint64_t records;       /* that were kept from this home's log */
    uint64_t withdrawn;     /* drafts that were waiting in the backup, and may have crossed since */
    uint64_t watches_ended; /* likewise: the person may have ended them since */
};

/* Brings this home's log into the database that was unpacked under `unpacked`, and records the
 * restore. The service must be stopped. `verdict` is that of the backup, and becomes that of the
 * result. */
MUST_CHECK bool carry_log(const char *unpacked, struct verdict *verdict, struct carried *out,
                          struct error *err);

#endif
