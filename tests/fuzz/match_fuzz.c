/* The audit's search. The input is a term, a line feed and a text. Whatever the text, the term is
 * found once it is put there, plain or encoded; and a place that is shown does hold it. */
#include "tests/fuzz/fuzz.h"

#include <sodium.h>

#include "tui/admin/audit/match.h"

enum { TERM_BYTES = 40, BASE64_TERM_MIN = 4 };

static const char *in_percent(const char *text, struct arena *arena)
{
    struct buf coded = { 0 };
    for (; *text != '\0'; text++)
        buf_printf(&coded, "%%%02X", (unsigned char)*text);
    return arena_take(arena, &coded);
}

static const char *in_base64(const char *text, struct arena *arena)
{
    size_t size = sodium_base64_encoded_len(strlen(text), sodium_base64_VARIANT_URLSAFE);
    return sodium_bin2base64(arena_alloc(arena, size), size, (const uint8_t *)text, strlen(text),
                             sodium_base64_VARIANT_URLSAFE);
}

static enum match find_within(const char *term, const char *hidden, const char *around,
                              struct arena *arena)
{
    return match_find(term, slice_of(arena_printf(arena, "%s %s %s", around, hidden, around)));
}

static void check_place(const char *term, struct slice text)
{
    struct slice place = match_place(term, text);
    assert((place.len > 0) == (match_find(term, text) == MATCH_PLAIN));
    if (place.len == 0)
        return;
    assert(place.ptr >= text.ptr && place.ptr + place.len <= text.ptr + text.len);
    assert(match_find(term, place) == MATCH_PLAIN);
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    struct slice line = slice_of("");
    slice_split(&input, '\n', &line);
    const char *typed =
        arena_text(arena, utf8_prefix(slice_of(utf8_repaired(arena, line)), TERM_BYTES));
    const char *term = match_term(typed, arena);
    if (term[0] == '\0')
        return;
    check_place(term, input);
    const char *text = utf8_repaired(arena, input);
    assert(find_within(term, typed, text, arena) == MATCH_PLAIN);
    assert(find_within(term, in_percent(typed, arena), text, arena) != MATCH_NONE);
    if (strlen(term) >= BASE64_TERM_MIN)
        assert(find_within(term, in_base64(typed, arena), text, arena) != MATCH_NONE);
}
