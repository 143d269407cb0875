/* Short requests through the door, to the model and to the embedder. */
#ifndef AGENTS_COMPUTE_ASK_H
#define AGENTS_COMPUTE_ASK_H

#include "agents/inside/compute/names.h"

/* Which of the `offered` names are meant by `subject`; perhaps none. False if the model failed, or
 * gave anything but a list of those names. */
MUST_CHECK bool ask_which(const char *subject, const char *noun, struct names offered,
                          struct names *picked, struct arena *arena);
/* Sets each name's score to how near it is to `subject` in meaning, from -1 to 1. False, with no
 * score changed, if the embedder failed. */
MUST_CHECK bool ask_nearness(const char *subject, struct names names, struct arena *arena);

#endif
