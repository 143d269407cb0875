/* How a draft came to be: where it began, and what the person changed on the way. */
#ifndef TUI_ADMIN_AUDIT_LINEAGE_H
#define TUI_ADMIN_AUDIT_LINEAGE_H

#include "tui/admin/audit/log.h"

struct lineage {
    const Pb__AuditRecord *record; /* of the draft itself; NULL if the log has none */
    /* The first of the drafts that share its original, and so the one that nothing was yet taken
     * out of. NULL once it is forgotten. */
    const Pb__Draft *origin;
    uint64_t first_before, last_before; /* the records of the drafts that it replaced; or 0 */
    unsigned edits, level_changes;      /* these are not known of a forgotten draft */
};

/* Of the draft with this id, as the log stood at record `seq`. */
MUST_CHECK bool lineage_trace(sqlite3 *log, const char *id, uint64_t seq, struct lineage *out,
                              struct arena *arena, struct error *err);

/* The request of `origin` on a line that says whose it is, or "". It is inert. */
const char *lineage_request(const Pb__Draft *origin, struct arena *arena);
/* A line such as "Places: Lisbon, Porto" for each kind that the assistant picked. These are the
 * picks as the normalizer passed them, so nothing that an agent wrote is parsed. It is inert. */
const char *lineage_picks(const Pb__Draft *origin, struct arena *arena);

#endif
