/* What each search service answers, as one kind of list. */
#ifndef AGENTS_WEB_RESULTS_H
#define AGENTS_WEB_RESULTS_H

#include "schemas/codec.h"
#include "schemas/web.pb-c.h"

enum { WEB_RESULTS_MAX = 8 };
enum { SNIPPET_BYTES = 1000 }; /* some services send whole pages */
#define WEB_NOT_UNDERSTOOD                                                                         \
    "The search service's answer could not be understood. It may be blocking us."

struct web_result {
    const char *title, *url, *snippet;
};

struct web_results {
    const char *service; /* its name, for people */
    struct web_result items[WEB_RESULTS_MAX];
    size_t count;
};

/* Gives NULL, or why the search failed: a block is never passed off as "no results". */
const char *web_results_of(const Pb__WebPage *page, struct arena *arena,
                           struct web_results *results);

#endif
