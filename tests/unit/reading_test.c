/* The client. No reader stands beside this program, so any text came from the in-process path. */
#include "tests/unit/unit.h"

#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/reading.h"

static void plain_notes_need_no_child(void **state)
{
    (void)state;
    struct arena arena = { 0 };
    struct reading_hints hints = { .name = "notes/a.md" };
    Pb__Reading *reading = reading_of_bytes(slice_of("\r\nCafé  \r\n\r\n  two"), hints, &arena);
    assert_int_equal(reading->problem, PB__READING__PROBLEM__NO_PROBLEM);
    assert_string_equal(reading->text, "Café\n\n  two\n");
    arena_free(&arena);
}

static void a_reader_that_fails_is_a_problem_with_words(void **state)
{
    (void)state;
    static const char *const for_the_reader[] = { "<html>a", "%PDF-1.4", "caf\xE9", "" };
    struct arena arena = { 0 };
    for (size_t i = 0; i < COUNT(for_the_reader); i++) {
        Pb__Reading *reading =
            reading_of_bytes(slice_of(for_the_reader[i]), (struct reading_hints){ 0 }, &arena);
        assert_string_equal(reading->text, "");
        assert_non_null(strstr(reading_explain(reading, &arena), "could not start"));
    }
    arena_free(&arena);
}

static int run_shell(const char *script, int seconds, struct buf *output)
{
    const char *argv[] = { "sh", "-c", script, NULL };
    int input = child_input(slice_of("given"));
    int status = child_run(&(struct child){ argv, input, 100, seconds }, output, NULL);
    close(input);
    return status;
}

static void a_child_is_held_to_its_limits(void **state)
{
    (void)state;
    struct buf output = { 0 };
    assert_int_equal(run_shell("cat; exit 4", 60, &output), 4);
    assert_string_equal(buf_text(&output), "given");
    assert_int_equal(run_shell("kill -KILL $$", 60, &output), 128 + 9);
    assert_int_equal(run_shell("exec yes", 60, &output), CHILD_TOO_MUCH);
    assert_int_equal(run_shell("exec sleep 100", 1, &output), CHILD_TOO_SLOW);
    buf_free(&output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_notes_need_no_child),
        cmocka_unit_test(a_reader_that_fails_is_a_problem_with_words),
        cmocka_unit_test(a_child_is_held_to_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
