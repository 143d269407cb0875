/* Finding an answer's code or quotation in a source, whatever its case, spacing and punctuation. */
#ifndef AGENTS_CHECK_LITERALS_H
#define AGENTS_CHECK_LITERALS_H

#include "agents/inside/check/figures.h"

/* On success `*at` is the source's token where it starts. Each near miss is charged to `*work`, and
 * the search fails when that is spent. */
bool literal_find(const struct tokens *answer, const struct figure *figure,
                  const struct tokens *source, size_t *work, size_t *at);

#endif
