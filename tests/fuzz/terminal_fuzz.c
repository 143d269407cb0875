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
}

static void check_inert(struct slice input, struct arena *arena)
{
    const char *text = utf8_repaired(arena, input);
    const char *whole = inert_text(text, slice_of(""), arena);
    assert_inert(whole);
    assert_inert(inert_line(text, arena));

    struct inert_stream stream = { .known = &(struct buf){ 0 } };
    struct buf streamed = { 0 };
    for (struct slice rest = slice_of(text); rest.len > 0;) {
        struct slice piece = utf8_prefix(rest, 4 + rest.len % 13);
        inert_stream_add(&stream, piece, &streamed);
        rest = slice_skip(rest, piece.len);
    }
    inert_stream_end(&stream, &streamed);
    assert(strcmp(buf_text(&streamed), whole) == 0);
    buf_free(&streamed);
}

/* Nothing that stands around the rows of a code gets them through. */
static void check_picture(struct slice input, struct arena *arena)
{
    static const char *const rows[] = { "█▀▀▀▀▀█ ▄▀ ▄█", "█ ███ █ ▀▀▄ ▀", "█ ▀▀▀ █ █▄▀▄▀" };
    const char *around = escape_line(utf8_repaired(arena, input), arena);
    struct buf text = { 0 };
    for (size_t i = 0; i < COUNT(rows); i++)
        buf_printf(&text, "%s %s %s\n", around, rows[i], around);
    const char *shown = inert_passage(buf_text(&text), arena);
    assert(strstr(shown, picture_remark) != NULL && strstr(shown, rows[2]) == NULL);
    buf_free(&text);
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    check_plain(input, arena);
    check_inert(input, arena);
    check_picture(input, arena);
}
