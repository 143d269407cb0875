/* What the log says of restores, in words. */
#ifndef TUI_ADMIN_AUDIT_RESTORES_H
#define TUI_ADMIN_AUDIT_RESTORES_H

#include "tui/admin/audit/log.h"

/* What a `restore` record says, in a sentence or two. */
const char *restore_words(const Pb__AuditRecord *record, struct arena *arena);
/* A sentence for each restore that may have lost records, each after a space. "" if none did. */
const char *restore_gaps(sqlite3 *log, struct arena *arena);

#endif
