/* Searching the pages that a move brought home from the web side. */
#ifndef AGENTS_RECALL_PAGES_H
#define AGENTS_RECALL_PAGES_H

#include "agents/inside/assistant/sources.h"

/* The best passages that fit in `bytes`. `own` is what the household's files say of the question,
 * or "": "is mine normal?" names no test, but the letter from the laboratory does. */
struct sources pages_find(const Pb__Task *task, const char *question, const char *own, size_t bytes,
                          struct arena *arena);

#endif
