/* The router's messages as JSON. Fields may be added; none is ever removed or changed. */
#ifndef TUI_DESCRIBE_H
#define TUI_DESCRIBE_H

#include <jansson.h>

#include "schemas/codec.h"
#include "schemas/person.pb-c.h"

/* "2027-03-14T19:51:00Z" */
json_t *describe_time(int64_t seconds);
json_t *describe_conversation(const Pb__Conversation *conversation);
json_t *describe_activity(const Pb__Activity *activity);
json_t *describe_message(const Pb__Message *message);
json_t *describe_findings(Pb__Finding *const *findings, size_t count);
json_t *describe_removals(Pb__Removal *const *removed, size_t count);
json_t *describe_gaps(const Pb__Gap *gaps, size_t count);
json_t *describe_draft(const Pb__Draft *draft);

#endif
