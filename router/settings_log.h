/* Changes to the settings are recorded here, and not by `config set`, so that edits count too. */
#ifndef ROUTER_SETTINGS_LOG_H
#define ROUTER_SETTINGS_LOG_H

#include <jansson.h>

#include "base/settings.h"
#include "router/router.h"

/* Loads the settings, and commits a record of any change before it takes effect. */
MUST_CHECK bool settings_current(struct router *router, struct settings *out, struct arena *arena,
                                 struct error *err);
/* The supervisor saw the file change. */
void settings_edited(struct router *router);

/* It brings the log's settings up to date too, which `airlock audit` relies on. */
handler status_show;
/* Adds `bound_void` to a crossing's facts, if these settings void its bound. */
void settings_put_bound_gaps(json_t *facts, const struct settings *settings, struct arena *arena);

#endif
