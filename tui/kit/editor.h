/* A field of text, with the keys of readline. Starts as { 0 }. */
#ifndef TUI_KIT_EDITOR_H
#define TUI_KIT_EDITOR_H

#include "tui/kit/view.h"

struct editor {
    struct buf text, killed;
    size_t cursor;
    int width, top; /* as last drawn */
    bool one_line, secret;
    bool changed;      /* for its owner to clear */
    bool too_long;     /* likewise: something was refused, since it holds 1 MiB at most */
    bool pasted_lines; /* this burst of keys has had a line break */

    /* Where the first rows start in `text`. They are found only as far as they are needed, and a
     * change forgets only those after it, so that a key costs little in a long text too. */
    size_t *row_starts;
    int known_rows, row_capacity;
};

/* False for a key that is not the editor's: a real Enter, or an arrow at the edge of the text. */
bool editor_key(struct editor *editor, const struct key *key);
void editor_insert(struct editor *editor, const char *text);
void editor_set(struct editor *editor, const char *text);
/* How many rows the text takes, up to `most`. */
int editor_height(struct editor *editor, int width, int most);
void editor_draw(struct editor *editor, struct area area);
/* Lets the person change the text in their own $EDITOR. */
void editor_lend(struct editor *editor, struct app *app);
void editor_free(struct editor *editor);

#endif
