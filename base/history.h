/* Telling a new home from one that has lost its database. The sign of that cannot be in the
 * database, nor in its folder. */
#ifndef BASE_HISTORY_H
#define BASE_HISTORY_H

#include "base/error.h"

/* An empty file in the state folder. */
#define HISTORY_MARK "log-started"

/* Whether this home has had a database. */
bool history_has_begun(void);
MUST_CHECK bool history_mark(const char *state_folder, struct error *err);
/* Gives false, for a database that should be there and is missing or empty. */
bool history_is_lost(struct error *err);

#endif
