/* An agent's text cut into rows. Drawing leaves characters out and wrapping makes new ends and new
 * neighbours, so links and pictures are judged last, in what the eye will see. */
#ifndef TUI_TALK_INERT_ROWS_H
#define TUI_TALK_INERT_ROWS_H

#include "tui/kit/text.h"

/* How one agent's text is to be laid out. */
struct layout {
    struct arena *arena;
    bool inert;                    /* it stands in a local chat */
    const struct buf *known_links; /* if not NULL, other links get a warning */
};

/* Without styles, and without what drawing would leave out. Line feeds stay. */
const char *text_visible(struct slice text, struct arena *arena);
/* One line with its links made inert. If it has any, it loses its styles. */
const char *layout_disarm(const struct layout *layout, const char *line);
/* Does that, and then what rows_wrap() does. No cut leaves a link on any row. */
void layout_wrap(const struct layout *layout, struct rows *rows, struct margin margin,
                 const char *line, int width);
/* The rows, with a remark in place of each picture. */
struct rows rows_without_pictures(struct rows rows, struct margin margin, int width,
                                  struct arena *arena);

/* Valid UTF-8 that is not Markdown, wrapped. The rows have no styles. */
struct rows verbatim_rows(struct slice untrusted_text, bool inert, int width, struct arena *arena);
/* An agent's text as one inert line, for a field or a dialog, whose wrapping knows nothing of
 * links. A word too long for the narrowest of them is cut here, with spaces. */
const char *inert_for_field(const char *untrusted_text, struct arena *arena);

#endif
