/* The router's messages as JSON. Fields may be added; none is ever removed or changed. */
#ifndef TUI_KIT_AS_JSON_H
#define TUI_KIT_AS_JSON_H

#include <jansson.h>

#include "schemas/codec.h"
#include "schemas/person.pb-c.h"

/* ASCII only, and with slashes escaped, so that a terminal finds no control and no link in it. */
void print_json(FILE *out, const json_t *value, size_t flags);
/* The enum's value that JSON calls `name`, or -1. */
int enum_from_json_name(const ProtobufCEnumDescriptor *type, const char *name, struct arena *arena);

/* "2027-03-14T19:51:00Z" */
json_t *time_as_json(int64_t seconds);
/* JSON's null for NULL. */
json_t *failure_as_json(const Pb__Failure *failure);
json_t *conversation_as_json(const Pb__Conversation *conversation);
json_t *activity_as_json(const Pb__Activity *activity);
/* Adds `sources`, `unsupported` and `gaps` to `object`. All are empty if `grounds` is NULL. */
void grounds_add_to_json(json_t *object, const Pb__Grounds *grounds);
/* Adds `web_question` and `proposed_notes`. */
void suggestions_add_to_json(json_t *object, const Pb__Grounds *grounds);
json_t *stored_note_as_json(const Pb__StoredNote *note);
json_t *message_as_json(const Pb__Message *message);
json_t *findings_as_json(Pb__Finding *const *findings, size_t count);
json_t *removals_as_json(Pb__Removal *const *removed, size_t count);
json_t *gaps_as_json(const Pb__Gap *gaps, size_t count);
json_t *draft_as_json(const Pb__Draft *draft);

#endif
