/* Which elements of a page a person would not see. This knows the usual ways; it is no browser. */
#ifndef AGENTS_READER_HTML_HIDDEN_H
#define AGENTS_READER_HTML_HIDDEN_H

#include <glib.h>
#include <gumbo.h>
#include <stdbool.h>

/* The value, or "" if the element has no such attribute. */
const char *html_attribute(const GumboNode *element, const char *name);

struct hiding {
    GHashTable *selectors; /* with which the page's style sheets hide things; the caller frees it */
    bool all_white;        /* the page has no other background, so white text is hidden anywhere */
};

struct hiding hiding_for(const char *html);
void hiding_add_sheet(struct hiding *hiding, const char *sheet);
bool hiding_covers(const struct hiding *hiding, const GumboNode *element);

#endif
