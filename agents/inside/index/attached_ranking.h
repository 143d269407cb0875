/* Ranking the passages of attached files by their words. There are few, so each is read. */
#ifndef AGENTS_INDEX_ATTACHED_RANKING_H
#define AGENTS_INDEX_ATTACHED_RANKING_H

#include "agents/inside/index/lookup.h"

/* Every passage, best first, with a score from 0 to 1. Their ids are in the order of the text. Of
 * two that score alike, the one nearer to the start of its file comes first. */
struct passages attached_rank(const char *question, struct arena *arena);
void attached_sort(struct passages passages);

#endif
