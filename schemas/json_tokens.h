/* Between JSON values and the flat token lists that carry them through a cell's door. */
#ifndef SCHEMAS_JSON_TOKENS_H
#define SCHEMAS_JSON_TOKENS_H

#include <jansson.h>

#include "schemas/codec.h"
#include "schemas/model.pb-c.h"

enum { JSON_DEPTH_MAX = 64 };

/* Appends to a list that ARENA_PUSH built. The tokens own copies of their strings. */
void json_to_tokens(json_t *value, struct arena *arena, Pb__JsonToken ***tokens, size_t *count);
/* A new reference, or NULL unless the list is one whole value with no repeated key. */
json_t *json_from_tokens(Pb__JsonToken *const *untrusted_tokens, size_t count);

#endif
