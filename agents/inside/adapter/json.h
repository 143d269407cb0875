/* JSON as agents write it, and the JSON-RPC that ACP and MCP share. */
#ifndef AGENTS_ADAPTER_JSON_H
#define AGENTS_ADAPTER_JSON_H

#include "agents/inside/tools/tool.h"

/* Of one message, or one request to the model. */
#define AGENT_MESSAGE_MAX (4 * MIB)

/* NULL unless it is an object. Every string in it is then fit for the door. */
json_t *object_parse(struct slice untrusted_bytes);
bool text_is(const json_t *object, const char *key, const char *wanted);
/* Appends `value` as one line, and releases it. */
void line_put(struct buf *out, json_t *value);

/* Takes `result`. NULL answers that there is no such method. */
json_t *rpc_answer(const json_t *request, json_t *result);

#endif
