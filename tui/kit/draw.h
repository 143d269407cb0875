/* Drawing. All text passes through glyph_next(), so any text is harmless here. A `style` is one of
 * the strings in text.h. */
#ifndef TUI_KIT_DRAW_H
#define TUI_KIT_DRAW_H

#include "tui/kit/text.h"

enum { POPUP_COLUMNS = 78 };

struct area {
    int y, x, height, width;
};

void draw_start(void);
/* A picture is drawn between these two. The first gives the whole screen. */
struct area draw_begin(void);
void draw_finish(void);

/* One row, cut at `width`. */
void draw_text(int y, int x, int width, const char *text);
/* `left`, and `right` at the far end if there is room for it. */
void draw_ends(int y, int x, int width, const char *left, const char *right);
/* These span the screen: a band of colour, and a line with words set into it. */
void draw_bar(int y, const char *style, const char *left, const char *right);
void draw_rule(int y, const char *style, const char *left, const char *right);
/* Clears the area and frames it. Gives the room inside. */
struct area draw_box(struct area area, const char *style, const char *left, const char *right);
/* A box in the middle, with the rows that it stands on cleared. */
struct area draw_popup(struct area screen, int height, const char *style, const char *left,
                       const char *right);
/* From row `top` on, as many as fit. */
void draw_rows(struct area area, struct rows rows, int top);
/* A row of a list. The selected one has a pointer, as well as a band. */
void draw_item(struct area area, int row, const char *text, bool selected);
/* One of several rows, at the top of `area`. */
void draw_tall_item(struct area area, struct rows rows, bool selected);
/* Shows the cursor there, unless a later box covers the screen. */
void draw_cursor(int y, int x);

/* The top row nearest to `top` that keeps `selected` in sight. */
int scroll_to_show(int top, int selected, int height);

#endif
