#include "agents/inside/index/split.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"

/* A shorter paragraph is a heading or a greeting, and stays with what follows it. */
enum { PARAGRAPH_BYTES_MIN = 100, EVENT_BYTES_MIN = 30, CUT_BYTES_MIN = 200, TAIL_BYTES_MAX = 60 };

/* Each of these gives the length up to a place where `window` may be cut, or 0 if it has none. */

static size_t after_first(struct slice window, size_t from, const char *mark)
{
    struct slice rest = slice_skip(window, from);
    const char *found = memmem(rest.ptr, rest.len, mark, strlen(mark));
    if (found == NULL)
        return 0;
    return (size_t)(found - window.ptr) + strlen(mark);
}

static size_t after_last(struct slice window, const char *const *marks)
{
    for (; window.len > CUT_BYTES_MIN; window.len--) {
        if (isalnum((unsigned char)window.ptr[window.len - 1])) /* no mark ends so */
            continue;
        for (const char *const *mark = marks; *mark != NULL; mark++)
            if (slice_ends(window, *mark))
                return window.len;
    }
    return 0;
}

bool split_is_envelope(struct slice passage, Pb__Reading__Shape shape)
{
    return shape == PB__READING__SHAPE__MAIL && slice_starts(passage, "From: ");
}

static size_t natural_end(struct slice window, Pb__Reading__Shape shape)
{
    if (shape == PB__READING__SHAPE__CALENDAR)
        return after_first(window, EVENT_BYTES_MIN, "\n");
    if (split_is_envelope(window, shape))
        return after_first(window, 0, "\n\n");
    return after_first(window, PARAGRAPH_BYTES_MIN, "\n\n");
}

static size_t forced_end(struct slice window, Pb__Reading__Shape shape)
{
    static const char *const sentence_and_line[] = { ".\n", "?\n", "!\n", NULL };
    static const char *const sentence[] = { ". ", "? ", "! ", "\xE3\x80\x82", NULL };
    static const char *const line[] = { "\n", NULL };
    static const char *const word[] = { " ", NULL };
    size_t len = 0;
    if (shape != PB__READING__SHAPE__TABLE)
        len = after_last(window, sentence_and_line);
    if (len == 0 && shape != PB__READING__SHAPE__TABLE)
        len = after_last(window, sentence);
    if (len == 0)
        len = after_last(window, line);
    if (len == 0)
        len = after_last(window, word);
    return len > 0 ? len : window.len;
}

bool split_next(struct slice *rest, Pb__Reading__Shape shape, struct slice *passage)
{
    struct slice window = utf8_prefix(*rest, PASSAGE_BYTES_MAX);
    if (window.len == 0)
        return false;
    size_t len = natural_end(window, shape);
    bool all_fits = window.len == rest->len;
    bool keeps_tail = shape != PB__READING__SHAPE__CALENDAR && !split_is_envelope(window, shape);
    bool only_a_tail_is_left = rest->len - len <= TAIL_BYTES_MAX; /* such as "Yours, Ann" */
    if (all_fits && (len == 0 || (only_a_tail_is_left && keeps_tail)))
        len = rest->len;
    else if (len == 0)
        len = forced_end(window, shape);
    *passage = (struct slice){ rest->ptr, len };
    *rest = slice_skip(*rest, len);
    return true;
}
