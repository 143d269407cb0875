/* Trying a model or the embedder with made-up text. A built-in one gets a server of its own for
 * this, so the service need not run, and is not disturbed if it does. */
#ifndef AGENTS_ENGINE_BUILTIN_TRIAL_H
#define AGENTS_ENGINE_BUILTIN_TRIAL_H

#include "base/arena.h"
#include "base/error.h"

/* How long a typical answer takes on that side, "web" or "local", once its model is loaded. */
MUST_CHECK bool trial_answer(const char *side, double *seconds, struct arena *arena,
                             struct error *err);
/* Whether the embedder that the settings name gives a vector. */
MUST_CHECK bool trial_embedder(struct arena *arena, struct error *err);

#endif
