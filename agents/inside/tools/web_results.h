/* What each search service answers, as a list that a model can read. */
#ifndef AGENTS_WEB_RESULTS_H
#define AGENTS_WEB_RESULTS_H

#include "schemas/codec.h"
#include "schemas/web.pb-c.h"

const char *web_source_name(Pb__WebPage__Source source);
/* Appends the results, or a line saying that there are none. Gives NULL, or why the search failed:
 * a block is never passed off as "no results". */
const char *web_results(const Pb__WebPage *page, struct arena *arena, struct buf *out);

#endif
