/* A model's reply gives valid text, and the same text wherever the network cut it. */
#include "tests/fuzz/fuzz.h"

#include "agents/brokers/model/stream.h"

static void read_in_pieces(struct stream *stream, struct slice rest, size_t piece)
{
    for (; rest.len > 0; rest = slice_skip(rest, piece))
        stream_feed(stream, (struct slice){ rest.ptr, piece < rest.len ? piece : rest.len });
    stream_end(stream);
}

static void assert_same_text(const struct buf *a, const struct buf *b)
{
    assert(utf8_valid(buf_slice(a)) && slice_equal(buf_slice(a), buf_slice(b)));
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    (void)arena;
    struct stream whole = { 0 }, cut = { 0 };
    read_in_pieces(&whole, input, input.len);
    read_in_pieces(&cut, input, 1 + input.len % 7);
    assert(whole.fault == cut.fault && whole.finish == cut.finish && whole.done == cut.done);
    assert(whole.call_count == cut.call_count && whole.call_count <= STREAM_CALLS_MAX);
    assert_same_text(&whole.text, &cut.text);
    for (size_t i = 0; i < whole.call_count; i++) {
        assert_same_text(&whole.calls[i].id, &cut.calls[i].id);
        assert_same_text(&whole.calls[i].name, &cut.calls[i].name);
        assert_same_text(&whole.calls[i].arguments, &cut.calls[i].arguments);
    }
    stream_free(&whole);
    stream_free(&cut);
}
