/* The embedder that airlock-index uses. It has a server of its own, so that a question never waits
 * behind a batch, and so that the server has the same low priority. */
#ifndef SHARING_EMBEDDER_H
#define SHARING_EMBEDDER_H

#include <sys/types.h>

#include "base/settings.h"

struct embedder {
    pid_t server; /* 0 if the local side's own server does the work */
    pid_t broker; /* 0 unless it was started */
    int channel;  /* takes an Embed, and gives one ModelEvent: `embeddings` or `failure` */
};

/* Does not wait for the model to load. A process can have one at a time. */
MUST_CHECK bool embedder_start(struct embedder *embedder, const struct settings *settings,
                               struct error *err);
/* Also safe on one that is zeroed, is stopped, or failed to start. */
void embedder_stop(struct embedder *embedder);

#endif
