/* The router's messages as JSON. Fields may be added; none is ever removed or changed. */
#ifndef TUI_DESCRIBE_H
#define TUI_DESCRIBE_H

#include <jansson.h>

#include "schemas/codec.h"
#include "schemas/person.pb-c.h"

/* ASCII only, and with slashes escaped, so that a terminal finds no control and no link in it. */
void describe_print(FILE *out, const json_t *value, size_t flags);
/* The enum's value that JSON calls `name`, or -1. */
int described_value(const ProtobufCEnumDescriptor *type, const char *name, struct arena *arena);

/* "2027-03-14T19:51:00Z" */
json_t *describe_time(int64_t seconds);
/* JSON's null for NULL. */
json_t *describe_failure(const Pb__Failure *failure);
json_t *describe_conversation(const Pb__Conversation *conversation);
json_t *describe_activity(const Pb__Activity *activity);
/* Adds `sources`, `unsupported` and `gaps` to `object`. All are empty if `grounds` is NULL. */
void describe_grounds(json_t *object, const Pb__Grounds *grounds);
json_t *describe_message(const Pb__Message *message);
json_t *describe_findings(Pb__Finding *const *findings, size_t count);
json_t *describe_removals(Pb__Removal *const *removed, size_t count);
json_t *describe_gaps(const Pb__Gap *gaps, size_t count);
json_t *describe_draft(const Pb__Draft *draft);

#endif
