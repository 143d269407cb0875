/* Walking the parser's tree. A node may be an element or text. */
#ifndef AGENTS_READER_HTML_NODES_H
#define AGENTS_READER_HTML_NODES_H

#include <gumbo.h>
#include <stdbool.h>

bool is_element(const GumboNode *node);
/* Whether it is an element with one of the space-separated `names`. */
bool tag_in(const GumboNode *node, const char *names);
unsigned child_count(const GumboNode *node);
/* NULL past the last one. */
const GumboNode *child_at(const GumboNode *node, unsigned index);

/* This one takes only an element. An attribute such as `checked` counts even with no value. */
bool has_attribute(const GumboNode *element, const char *name);

#endif
