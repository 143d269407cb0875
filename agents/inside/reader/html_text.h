/* The elements of a page, written as light Markdown. */
#ifndef AGENTS_READER_HTML_TEXT_H
#define AGENTS_READER_HTML_TEXT_H

#include "agents/inside/reader/formats.h"
#include "agents/inside/reader/html_invisible.h"
#include "agents/inside/reader/symbols.h"

enum { HTML_DEPTH_MAX = 2000 }; /* of elements within one another, each of which takes stack */

struct html_page {
    const struct source *source;
    struct buf *out;
    struct visibility *visibility;
    const GumboNode *title, *main, *body;
    const char *base;
    char *own_base;  /* from a base element */
    struct buf menu; /* links from the parts that were left out */
    GHashTable *menu_urls;
    bool main_only, show_invisible, preformatted, too_deep;
    bool struck; /* within what is marked as struck out already */
    const struct symbol_font *font;
    int depth;
};

/* Writes the node and all within it to `page->out`, except what a person would not see. */
void html_write_node(struct html_page *page, const GumboNode *node);
void html_write_link(struct html_page *page, const GumboNode *node);
/* What would be written for the node's children. The caller frees the result. */
struct buf html_text_within(struct html_page *page, const GumboNode *node);
/* NULL unless it leads to another web page. The caller frees the result with g_free(). */
char *html_link_target(const struct html_page *page, const char *href);
/* A menu, a footer or a search box: what a site repeats on each of its pages. */
bool html_is_furniture(const GumboNode *node);

#endif
