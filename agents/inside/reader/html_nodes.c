#include "agents/inside/reader/html_nodes.h"

#include <string.h>

#include "agents/inside/reader/formats.h"

bool is_element(const GumboNode *node)
{
    return node->type == GUMBO_NODE_ELEMENT;
}

bool tag_in(const GumboNode *node, const char *names)
{
    if (!is_element(node))
        return false;
    GumboTag tag = node->v.element.tag;
    GumboStringPiece written = node->v.element.original_tag;
    if (tag != GUMBO_TAG_UNKNOWN || written.length < strlen("<>"))
        return word_in(slice_of(gumbo_normalized_tagname(tag)), names);
    /* The parser has no name for a newer tag, so that is taken from the page's own text. */
    const char *after_bracket = written.data + 1;
    struct slice name = { after_bracket, strcspn(after_bracket, "> \t\r\n/") };
    return word_in(name, names);
}

unsigned child_count(const GumboNode *node)
{
    if (!is_element(node))
        return 0;
    return node->v.element.children.length;
}

const GumboNode *child_at(const GumboNode *node, unsigned index)
{
    if (index >= child_count(node))
        return NULL;
    return node->v.element.children.data[index];
}

bool has_attribute(const GumboNode *element, const char *name)
{
    return gumbo_get_attribute(&element->v.element.attributes, name) != NULL;
}
