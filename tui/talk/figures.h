/* Marks an answer's unsupported figures where they stand. The search is in what the eye will see,
 * so neither Markdown, invisible characters nor the end of a row can keep a mark off a figure. */
#ifndef TUI_TALK_FIGURES_H
#define TUI_TALK_FIGURES_H

#include "schemas/codec.h"
#include "tui/kit/text.h"

struct figures {
    struct seen_text *items;
    size_t count;
};

/* None if `grounds` is NULL. */
struct figures figures_unsupported(const Pb__Grounds *grounds, struct arena *arena);
/* Gives each figure in the rows the style MARKED, which no agent can choose. */
void figures_mark(struct figures figures, struct rows rows, struct arena *arena);
bool row_is_marked(const char *row);

/* For where there are no styles: the lines of `text`, marked. */
struct rows figures_marked_lines(const Pb__Grounds *grounds, const char *text, struct arena *arena);
/* Such a line without its styles, and with `sign` after each figure. */
const char *row_with_signs(const char *row, const char *sign, struct arena *arena);

#endif
