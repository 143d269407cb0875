/* Boxes that ask one thing, and return when it is answered. Their texts must not be in the frame's
 * arena. */
#ifndef TUI_KIT_DIALOG_H
#define TUI_KIT_DIALOG_H

#include "tui/kit/view.h"

struct dialog {
    const char *title;
    const char *text;  /* optional; it scrolls if it is long */
    const char *style; /* of the frame; optional */
    struct rows table; /* optional, below the text: lines for rows_spread() */
    const char *path;  /* optional, above the text: a file, shown as its name and its folder */

    struct rows choices;
    int selected;
    bool weighty;         /* keys that come in a burst choose nothing */
    bool searchable;      /* typing narrows the choices */
    struct rows searched; /* optional: for each choice, the words that find it */
    /* Optional: gets what was typed. The last choice then always stays, and Tab takes it. */
    struct buf *typed;

    const char *answer; /* what the field holds at first; optional */
    bool secret, many_lines;
    bool is_help; /* and so has none of its own */
};

/* clang-format off */
#define CHOICES(...) { (const char *[]){ __VA_ARGS__ }, COUNT(((const char *[]){ __VA_ARGS__ })) }
/* clang-format on */

/* The index of the choice, or -1 if the person left. */
int dialog_choose(struct app *app, struct dialog dialog);
/* What was typed, or NULL if the person left. */
char *dialog_ask(struct app *app, struct dialog dialog, struct arena *arena);
void dialog_tell(struct app *app, const char *title, const char *text);
void dialog_error(struct app *app, const struct error *err);

#endif
