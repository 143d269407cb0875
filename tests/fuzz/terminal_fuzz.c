/* No text can command a terminal, and local text holds no live link, wherever a stream was cut. */
#include "tests/fuzz/fuzz.h"

#include "tui/kit/escape.h"
#include "tui/kit/inert.h"

static void check_plain(struct slice input, struct arena *arena)
{
    struct buf whole = { 0 }, cut = { 0 }, twice = { 0 };
    escape_append(&whole, input);
    assert_only_text(buf_slice(&whole), "\n\t");
    escape_append(&twice, buf_slice(&whole));
    assert(slice_equal(buf_slice(&whole), buf_slice(&twice)));

    const char *text = utf8_repaired(arena, input);
    struct slice start = utf8_prefix(slice_of(text), input.len / 2);
    escape_append(&cut, start);
    escape_append(&cut, slice_of(text + start.len));
    assert(slice_equal(buf_slice(&whole), buf_slice(&cut)));
    assert_only_text(slice_of(escape_line(text, arena)), "");
    buf_free(&whole);
    buf_free(&cut);
    buf_free(&twice);
}

static void assert_inert(const char *text)
{
    assert_only_text(slice_of(text), "\n\t");
    assert(strstr(text, "://") == NULL && strstr(text, " www.a") == NULL);
    assert(strstr(text, " mailto:a") == NULL && strstr(text, " a.com ") == NULL);
    assert(strstr(text, "█▀▄█") == NULL);
}

static void check_inert(struct slice input, struct arena *arena)
{
    const char *text = utf8_repaired(arena, input);
    struct buf whole = { 0 }, streamed = { 0 };
    inert_append(&whole, input, slice_of("https://a.example/x\n"));
    assert_inert(buf_text(&whole));
    assert_inert(inert_line(text, arena));

    size_t settled = inert_settled(utf8_prefix(slice_of(text), input.len / 2));
    inert_append(&streamed, (struct slice){ text, settled }, slice_of(""));
    inert_append(&streamed, slice_of(text + settled), slice_of(""));
    assert_inert(buf_text(&streamed));
    buf_free(&whole);
    buf_free(&streamed);
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    check_plain(input, arena);
    check_inert(input, arena);
}
