/* Which parts of the attached files go before the model. The person gave them to this chat to be
 * asked about, so they do not compete with the shared files: some of them always goes. */
#ifndef AGENTS_LOCAL_ATTACHED_H
#define AGENTS_LOCAL_ATTACHED_H

#include "agents/inside/index/lookup.h"
#include "schemas/agent.pb-c.h"

/* All of them, if they fit in `bytes`. They come in the order of the text, and neighbours are
 * joined. */
struct passages attached_choose(const Pb__Task *task, const char *question, size_t bytes,
                                struct arena *arena);

#endif
