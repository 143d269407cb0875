/* How to give a side's model a larger context, in the terms of the server that it is on. */
#ifndef TUI_ADMIN_SETUP_CONTEXT_ADVICE_H
#define TUI_ADMIN_SETUP_CONTEXT_ADVICE_H

#include "base/arena.h"
#include "base/settings.h"
#include "schemas/model.pb-c.h"

/* The setting that gives this side's context size in place of its server, or NULL. */
const char *context_setting(const struct settings *settings, const char *side);
/* One sentence. `tokens` is the least that will do. */
const char *context_advice(const struct settings *settings, const char *side,
                           Pb__ModelInfo__Server server, unsigned tokens, struct arena *arena);

#endif
