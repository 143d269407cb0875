/* The assistant's picks for a brief, as a person reads them. This parses what an agent wrote, so it
 * is linked only into the confined program. */
#ifndef TUI_ADMIN_AUDIT_PICKS_H
#define TUI_ADMIN_AUDIT_PICKS_H

#include "tui/admin/audit/entry.h"

/* The story's `before`, with a line such as "Places: Lisbon, Porto" for each kind that was picked.
 * Whatever is not such a pick stays as it was written. It is inert. */
const char *picks_readable(const struct entry_story *story, struct arena *arena);

#endif
