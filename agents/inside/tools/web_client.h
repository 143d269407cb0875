/* Searching and fetching, through the web broker. What comes back is parsed here, in the cell.
 * Each step is shown to the person, and each failure is also a gap of the answer. */
#ifndef AGENTS_WEB_CLIENT_H
#define AGENTS_WEB_CLIENT_H

#include "agents/inside/tools/web_results.h"

struct web_page {
    const char *url;   /* after redirects */
    const char *title; /* may be empty */
    const char *text;
    bool cut; /* at the size limit */
};

/* Both give NULL, or else what went wrong. A page that opens is handed in, for a move to bring. */
const char *web_search_for(const char *query, struct arena *arena, struct web_results *results);
const char *web_open(const char *url, struct arena *arena, struct web_page *page);

/* These borrow from what they are given. */
Pb__Source source_of_page(const struct web_page *page);
Pb__Source source_of_result(const struct web_result *result);
/* A page's text without its title, its menus and the addresses of its links. */
NEVER_NULL const char *page_prose(const Pb__Source *page, struct arena *arena);

#endif
