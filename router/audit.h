/* The hash-chained log of all that crossed, or was refused. */
#ifndef ROUTER_AUDIT_H
#define ROUTER_AUDIT_H

#include <jansson.h>

#include "base/settings.h"
#include "router/router.h"

/* Adds a record to the open transaction, so it is durable exactly when the change is. `facts` are
 * kept for good; `content` is private, may be NULL, and goes when `conversation` is forgotten.
 * Takes over both references. */
void audit_append(struct router *router, const char *kind, const char *conversation, json_t *facts,
                  json_t *content);
/* Starts the log of a new database with the keys that verify it. */
void audit_begin(struct router *router);
/* The bits that the assistant's parts were charged in the last 30 days. */
uint64_t audit_monthly_bits(struct router *router);
json_t *json_hex(struct slice bytes);

handler audit_note, status_show;

/* settings_log.c: loads the settings, and commits a record of any change before it takes effect. */
MUST_CHECK bool settings_current(struct router *router, struct settings *out, struct arena *arena,
                                 struct error *err);
/* The supervisor saw the file change. */
void settings_edited(struct router *router);

#endif
