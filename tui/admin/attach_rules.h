/* What may not be attached: whatever a shared folder would withhold as a secret. A file that is
 * only named in an ignore file may be, since the person has just asked for it by name. */
#ifndef TUI_ADMIN_ATTACH_RULES_H
#define TUI_ADMIN_ATTACH_RULES_H

#include "base/arena.h"
#include "base/error.h"

/* `path` is absolute, with links resolved. */
MUST_CHECK bool attach_rules_allow(const char *path, struct arena *arena, struct error *err);

#endif
