/* A slide's paragraph names its own kind of number, where Word's refers to a list. */
#ifndef AGENTS_READER_SLIDE_LISTS_H
#define AGENTS_READER_SLIDE_LISTS_H

#include <libxml/tree.h>

#include "agents/inside/reader/clauses.h"

/* Appends the paragraph's label, if it has one. `counts` goes from each paragraph to the next. */
void slide_label(struct counts *counts, const xmlNode *paragraph, struct buf *label);

#endif
