/* The links of a page's text, which the reader writes as [label](address). */
#ifndef AGENTS_WEB_LINKS_H
#define AGENTS_WEB_LINKS_H

#include "base/arena.h"

struct link {
    struct slice before, label, url;
};

/* Takes the text up to the end of the next link off `rest`. False, with nothing taken, if there is
 * no more. */
bool link_next(struct slice *rest, struct link *link);
/* The text with each link's label in its place. */
NEVER_NULL char *links_removed(struct slice text, struct arena *arena);

#endif
