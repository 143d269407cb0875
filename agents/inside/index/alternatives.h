/* What else to look for, beside a term as it was typed. The index's side of this is spellings.h. */
#ifndef AGENTS_INDEX_ALTERNATIVES_H
#define AGENTS_INDEX_ALTERNATIVES_H

#include "base/arena.h"

/* Each appends FTS5 phrases, with " OR " after each. `run` is what stands between two spaces. */
void alternatives_of_run(struct buf *out, struct slice run);
/* For a run that is a part of a number in groups, such as "555" in "617 555 0142". */
void alternatives_of_number(struct buf *out, struct slice query, struct slice run);
/* Asks for a folded word within longer ones. */
void alternatives_as_part(struct buf *out, struct slice folded);

#endif
