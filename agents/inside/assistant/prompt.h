#ifndef AGENTS_PROMPT_H
#define AGENTS_PROMPT_H

#include "schemas/agent.pb-c.h"
#include "schemas/codec.h"

/* What the assistant is told of its side. It changes once a day, so a model's cache stays of use.
 */
const char *prompt_for(const Pb__Task *task, struct arena *arena);

#endif
