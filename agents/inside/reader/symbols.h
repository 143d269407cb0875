/* Symbol fonts draw something else than the letter that is stored: "m" in Symbol is a µ. */
#ifndef AGENTS_READER_SYMBOLS_H
#define AGENTS_READER_SYMBOLS_H

#include "base/buf.h"

#define BOX_TICKED "[x] "
#define BOX_EMPTY "[ ] "

struct symbol_font;

/* NULL for a font of ordinary letters. */
const struct symbol_font *symbol_font_named(const char *name);
/* Appends what `font`, which may be NULL, draws for `text`. A tick box becomes one of the marks
 * above, and a drawing that we have no character for becomes "[symbol]". */
void symbols_put(struct buf *out, const struct symbol_font *font, struct slice text);

#endif
