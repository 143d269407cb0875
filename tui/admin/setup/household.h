/* Puts the household's names and street on the never-send list, in the forms that people write.
 *
 * "Dana Whitfield" also matches "Dana" and "the Whitfields", and "418 Alder Street" matches
 * "Alder St.". A nickname needs an entry of its own. */
#ifndef TUI_ADMIN_SETUP_HOUSEHOLD_H
#define TUI_ADMIN_SETUP_HOUSEHOLD_H

#include "base/error.h"

/* Commas or line ends stand between the names. Each becomes one entry; there may be none. */
MUST_CHECK bool household_add_names(const char *names, struct error *err);
/* Such as "418 Alder Street". A town may follow a comma. An empty address adds nothing. */
MUST_CHECK bool household_add_street(const char *address, struct error *err);

#endif
