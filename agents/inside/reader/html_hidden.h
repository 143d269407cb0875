/* Which elements of a page a person would not see. This knows the usual ways; it is no browser. */
#ifndef AGENTS_READER_HTML_HIDDEN_H
#define AGENTS_READER_HTML_HIDDEN_H

#include <glib.h>
#include <gumbo.h>
#include <stdbool.h>

/* The value, or "" if the element has no such attribute. */
const char *html_attribute(const GumboNode *element, const char *name);
/* Adds to a set of strings the selectors with which a style sheet hides things. */
void html_hiding_selectors(GHashTable *selectors, const char *sheet);
bool html_is_hidden(const GumboNode *element, GHashTable *selectors);

#endif
