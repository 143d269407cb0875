/* What the fuzzers of the screens' rows share. */
#ifndef TESTS_FUZZ_ROWS_H
#define TESTS_FUZZ_ROWS_H

#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>

#include "tui/kit/inert.h"
#include "tui/kit/text.h"

/* The first byte chooses the width, from that of the narrowest window's text on. */
static inline int take_width(struct slice *input)
{
    static bool has_locale;
    if (!has_locale)
        has_locale = setlocale(LC_CTYPE, "C.UTF-8") != NULL;
    assert(has_locale);
    int width = 28 + (input->len > 0 ? (unsigned char)input->ptr[0] % 80 : 0);
    *input = slice_skip(*input, 1);
    return width;
}

/* The characters that drawing would send to the terminal. */
static inline const char *as_drawn(const char *row, struct arena *arena)
{
    struct buf drawn = { 0 };
    for (struct slice rest = slice_of(row); rest.len > 0;) {
        struct glyph glyph = glyph_next(&rest);
        for (const wchar_t *point = glyph.chars; *point != 0; point++)
            utf8_put(&drawn, *point);
    }
    return arena_take(arena, &drawn);
}

static inline void assert_row_fits(const char *row, int width, struct arena *arena)
{
    struct slice drawn = slice_of(as_drawn(row, arena));
    assert_only_text(drawn, "");
    while (slice_ends(drawn, " "))
        drawn.len--;
    int columns = 0;
    while (drawn.len > 0)
        columns += wcwidth(utf8_next(&drawn));
    assert(columns <= width);
}

static inline void assert_no_link(const char *row, struct arena *arena)
{
    const char *drawn = as_drawn(row, arena);
    struct slice rest = slice_of(drawn);
    struct slice link;
    assert(!inert_next_link(&rest, &link));
    assert(strstr(drawn, "://") == NULL && strstr(drawn, " a.com ") == NULL);
}

#endif
