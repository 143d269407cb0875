/* What a page shows by other means than its words: the state of a form, and pasted pictures. */
#ifndef AGENTS_READER_HTML_MARKS_H
#define AGENTS_READER_HTML_MARKS_H

#include <gumbo.h>

#include "agents/inside/reader/symbols.h"

/* Writes "[x]" or "[ ]" for a tick box, a radio button or a chosen option, and what was typed in a
 * field. It writes nothing for other elements. */
void html_write_control(struct buf *out, const GumboNode *element);
/* Reads a picture whose address is "data:" and its bytes. It writes nothing for other addresses. */
void html_write_picture(struct buf *out, const char *address);

/* The symbol font that the element's own attributes choose, within text that is in `outer`. */
const struct symbol_font *html_font(const GumboNode *element, const struct symbol_font *outer);

/* The count of a numbered list. */
struct html_list {
    const char *numerals;
    long next, step;
};
struct html_list html_list_begin(const GumboNode *list, long items);
/* Counts the item, and appends its label: "2. ", "b. ". */
void html_list_label(struct html_list *list, const GumboNode *item, struct buf *label);

#endif
