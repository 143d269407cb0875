/* The hash-chained log of all that crossed, or was refused. */
#ifndef ROUTER_AUDIT_H
#define ROUTER_AUDIT_H

#include <jansson.h>

#include "router/router.h"
#include "schemas/record_kinds.h"

/* Adds a record to the open transaction, so it is durable exactly when the change is. `facts` are
 * kept for good; `content` is private, may be NULL, and goes when `conversation` is forgotten.
 * Takes over both references. */
void audit_append(struct router *router, enum record_kind_id kind, const char *conversation,
                  json_t *facts, json_t *content);
/* Starts the log of a new database with the keys that verify it. */
void audit_begin(struct router *router);
/* The bits that the assistant's parts were charged in the last 30 days. */
uint64_t audit_monthly_bits(struct router *router);

/* These add one field to a record's facts or content. */
void json_put_text(json_t *object, const char *name, const char *text);
void json_put_number(json_t *object, const char *name, uint64_t number);
void json_put_hex(json_t *object, const char *name, struct slice bytes);
/* The value's name, in lower case. */
void json_put_enum(json_t *object, const char *name, const ProtobufCEnumDescriptor *type,
                   int64_t value);

/* Records a file that the person's own program is about to write. */
handler audit_note;

#endif
