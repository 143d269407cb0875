/* The one thing that is left to the model: which of some names a question means. */
#ifndef AGENTS_COMPUTE_CHOOSE_H
#define AGENTS_COMPUTE_CHOOSE_H

#include "agents/inside/compute/compute.h"
#include "agents/inside/compute/subject.h"

/* Where a query came from. */
struct asking {
    const Pb__Task *task; /* NULL if the model may not be asked, as from within its own tool call */
    struct passages ranked;
    int today;
    struct arena *arena;
};

/* Chooses the items that the query's terms mean: by their words where that is plain, else by a
 * letter that names the payee, and else by asking the model. False if none is meant. `noun` is what
 * the names are, such as "payee". */
bool choose_items(const struct asking *asking, const struct query *query, struct items items,
                  const char *noun, struct buf *caveats);

#endif
