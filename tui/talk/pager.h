/* A long plain text behind a gutter, with a part of it highlighted. Only what is scrolled to is
 * laid out, so a document of many megabytes opens at once. Starts as { 0 }. */
#ifndef TUI_TALK_PAGER_H
#define TUI_TALK_PAGER_H

#include "tui/kit/draw.h"

struct pager {
    struct arena arena;
    struct block **blocks;
    size_t count;
    bool inert;
    struct area area; /* as last drawn */
    size_t top_block;
    int top_row;
    size_t highlight;       /* its first block */
    bool follows_highlight; /* until the person scrolls, so that a resize does not lose it */
    bool at_end;
};

/* Appends valid UTF-8, which starts on a new row and must outlive the pager. */
void pager_add(struct pager *pager, struct slice untrusted_text);
/* The same, with `passage`, which lies within it, highlighted. The pager opens just above that. */
void pager_add_around(struct pager *pager, struct slice untrusted_text, struct slice passage);
void pager_draw(struct pager *pager, struct area area);
/* False unless it is an arrow up or down, a page key, Home or End. */
bool pager_key(struct pager *pager, int code);
void pager_free(struct pager *pager);

#endif
