/* Walking the parser's tree. Each of these takes any node, whether an element or text. */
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

#endif
