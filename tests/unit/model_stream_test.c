#include "tests/unit/unit.h"

#include <string.h>

#include "agents/brokers/model/stream.h"
#include "base/utf8.h"

#define DELTA(json) "data: {\"choices\":[{\"delta\":" json "}]}\n\n"
#define SAY(text) DELTA("{\"content\":\"" text "\"}")
#define CALL(fields) DELTA("{\"tool_calls\":[{" fields "}]}")
#define STOP "data: {\"choices\":[{\"finish_reason\":\"stop\"}]}\r\n\r\n"

static const char sample[] =
    ": keep-alive\n\n" SAY("<thi") SAY("nk>hidden</th") SAY("ink>\\n") SAY("caf\xC3\xA9 ")
        SAY("\\ud83d\\ude00") CALL("\"id\":\"a\",\"function\":{\"name\":\"f\",\"arguments\":\"{\"}")
            CALL("\"function\":{\"arguments\":\"}\"}") STOP "data: [DONE]\n\n";

static void feed_in_pieces(struct stream *stream, struct slice rest, uint64_t *seed)
{
    while (rest.len > 0) {
        size_t len = 1 + random_next(seed) % 40;
        stream_feed(stream, (struct slice){ rest.ptr, len < rest.len ? len : rest.len });
        rest = slice_skip(rest, len);
    }
    stream_end(stream);
}

static void where_reads_end_makes_no_difference(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        struct stream stream = { 0 };
        feed_in_pieces(&stream, slice_of(sample), &seed);
        assert_string_equal(buf_text(&stream.text), "caf\xC3\xA9 \xF0\x9F\x98\x80");
        assert_int_equal(stream.call_count, 1);
        assert_string_equal(buf_text(&stream.calls[0].arguments), "{}");
        assert_true(stream.finish == FINISH_CLEAN && stream.done && !stream.fault);
        stream_free(&stream);
    }
}

static void a_stream_cut_anywhere_has_no_finish(void **state)
{
    (void)state;
    size_t whole = (size_t)(strstr(sample, "\r\n") - sample);
    for (size_t len = 0; len <= whole; len++) {
        struct stream stream = { 0 };
        stream_feed(&stream, (struct slice){ sample, len });
        stream_end(&stream);
        assert_int_equal(stream.finish, len == whole ? FINISH_CLEAN : FINISH_NONE);
        assert_int_equal(stream.fault, FAULT_NONE);
        stream_free(&stream);
    }
}

static void damaged_streams_give_only_valid_text(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 2; round < 1500; round++) {
        char damaged[sizeof sample];
        memcpy(damaged, sample, sizeof sample);
        for (int i = 0; i < 3; i++)
            damaged[random_next(&seed) % sizeof damaged] = (char)random_next(&seed);
        struct stream stream = { 0 };
        feed_in_pieces(&stream, (struct slice){ damaged, sizeof damaged }, &seed);
        assert_true(utf8_valid(buf_slice(&stream.text)));
        for (size_t i = 0; i < stream.call_count; i++)
            assert_true(utf8_valid(buf_slice(&stream.calls[i].arguments)));
        stream_free(&stream);
    }
}

static void text_is_repaired_and_only_an_opening_thought_is_dropped(void **state)
{
    (void)state;
    const char *cases[][2] = {
        { SAY("a\\u0000b"), "a\xEF\xBF\xBD"
                            "b" },
        { SAY("\\ud83d") SAY("\\uDE00") SAY("\xFF"), "\xEF\xBF\xBD\xEF\xBF\xBD\xEF\xBF\xBD" },
        { SAY("\\\\ud83d"), "\\ud83d" },
        { SAY("Use <think>x</think>"), "Use <think>x</think>" },
        { SAY("\\n <think>x</think>\\n\\ny"), "y" },
        { SAY("<think>never closed"), "" },
        { SAY("<th"), "<th" },
        { SAY(" <") SAY("b>"), " <b>" },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct stream stream = { 0 };
        stream_feed(&stream, slice_of(cases[i][0]));
        stream_end(&stream);
        assert_string_equal(buf_text(&stream.text), cases[i][1]);
        stream_free(&stream);
    }
}

static void endless_input_meets_a_limit(void **state)
{
    (void)state;
    const char *shapes[][2] = {
        { "", "" },
        { "data:", "\n" },
        { "data: {\"choices\":[{\"delta\":{\"content\":\"", "\"}}]}\n\n" },
        { "data: {\"choices\":[{\"delta\":{\"tool_calls\":[{\"function\":{\"name\":\"f\","
          "\"arguments\":\"{",
          "}\"}}]}}]}\n\n" },
    };
    for (size_t i = 0; i < COUNT(shapes); i++) {
        struct buf piece = { 0 };
        buf_printf(&piece, "%s%08000d%s", shapes[i][0], 0, shapes[i][1]);
        struct stream stream = { 0 };
        for (size_t fed = 0; fed < 2 * STREAM_EVENT_MAX; fed += piece.len)
            stream_feed(&stream, buf_slice(&piece));
        assert_int_equal(stream.fault, FAULT_TOO_LONG);
        assert_true(stream.text.len <= STREAM_ANSWER_MAX);
        stream_free(&stream);
        buf_free(&piece);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(where_reads_end_makes_no_difference),
        cmocka_unit_test(a_stream_cut_anywhere_has_no_finish),
        cmocka_unit_test(damaged_streams_give_only_valid_text),
        cmocka_unit_test(text_is_repaired_and_only_an_opening_thought_is_dropped),
        cmocka_unit_test(endless_input_meets_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
