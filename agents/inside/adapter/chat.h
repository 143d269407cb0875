/* Between the JSON of chat completions and the door's typed messages. Whatever has no field there
 * is dropped: the model's name, pictures, URLs and all options. */
#ifndef AGENTS_ADAPTER_CHAT_H
#define AGENTS_ADAPTER_CHAT_H

#include "agents/inside/adapter/json.h"
#include "schemas/codec.h"
#include "schemas/model.pb-c.h"

#define CHAT_MODEL "airlock"

/* The result borrows from `request`. */
NEVER_NULL Pb__Completion *chat_read(const json_t *request, struct arena *arena);

struct chat_reply {
    bool stream;
    size_t prompt_bytes, reply_bytes; /* the door gives no counts, so tokens are estimated */
};

/* A part of a streamed reply. */
json_t *chat_text(const char *text);
/* The last part of a streamed reply, or the whole of another with its `text`. */
json_t *chat_end(struct chat_reply reply, const char *text, const Pb__CompletionEnd *end);

#endif
