/* How long an answer will take on this machine, before there is a model to time. */
#ifndef AGENTS_ENGINE_BUILTIN_SPEED_H
#define AGENTS_ENGINE_BUILTIN_SPEED_H

#include "agents/engine/builtin_catalogue.h"

/* A typical answer reads this many tokens that are new to the model, and writes this many. */
enum { ANSWER_TOKENS_READ = 900, ANSWER_TOKENS_WRITTEN = 60 };

/* Seconds, or 0 if the entry does not give its weights. The first call measures the machine, which
 * takes about a fifth of a second. */
double speed_estimate(const struct catalogue_entry *model, bool slow_engine);

/* "about 15 seconds", "about 2 minutes": no finer than such a figure deserves. */
NEVER_NULL const char *speed_words(double seconds, struct arena *arena);

#endif
