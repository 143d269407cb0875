/* Which elements of a page a person would not see. This knows the usual ways; it is no browser. */
#ifndef AGENTS_READER_HTML_HIDDEN_H
#define AGENTS_READER_HTML_HIDDEN_H

#include <glib.h>
#include <gumbo.h>
#include <stdbool.h>

/* The value, or "" if the element has no such attribute. */
const char *html_attribute(const GumboNode *element, const char *name);

/* Ordinary pages and mail also use the finer tricks for layout and animation, so only a draft,
 * which must rather lose text than carry it unseen, is `strict`. */
struct hiding {
    bool strict;
    GHashTable *selectors; /* with which the page's style sheets hide things; the caller frees it */
    bool all_white;        /* the page has no other background, so white text is hidden anywhere */
};

struct hiding hiding_for(const char *html, bool strict);
void hiding_add_sheet(struct hiding *hiding, const char *sheet);
bool hiding_covers(const struct hiding *hiding, const GumboNode *element);

#endif
