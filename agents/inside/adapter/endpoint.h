/* The model, as an OpenAI-compatible server on the cell's own loopback. It is no proxy: it knows
 * two paths, and each request becomes a typed message. */
#ifndef AGENTS_ADAPTER_ENDPOINT_H
#define AGENTS_ADAPTER_ENDPOINT_H

/* Serves in threads of its own. */
void endpoint_start(void);

#endif
