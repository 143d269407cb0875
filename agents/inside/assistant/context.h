/* The messages that the model sees, kept within its context. Nothing is shortened silently. */
#ifndef AGENTS_CONTEXT_H
#define AGENTS_CONTEXT_H

#include "agents/inside/tools/door.h"

enum { BYTES_PER_TOKEN = 3 }; /* a cautious guess, since we have no tokenizer */

struct context {
    struct arena *arena;
    Pb__ChatMessage **messages; /* the system message, earlier turns, the question, this turn */
    size_t count, question;
    size_t room; /* tokens for the messages */
    bool told_of_history, told_of_results;
};

void context_begin(struct context *context, const Pb__Task *task, const char *system_prompt,
                   size_t room, bool with_sources, struct arena *arena);
Pb__ChatMessage *context_add(struct context *context, Pb__ChatMessage__Role role, const char *text);
/* False if even the question alone is too long. */
MUST_CHECK bool context_fit(struct context *context);
size_t context_tokens(const struct context *context);
/* Errs on the high side, for any language. */
size_t tokens_in(const char *text);

#endif
