#include "tests/unit/unit.h"

#include <string.h>

#include "agents/inside/check/check.h"
#include "agents/inside/check/grounds.h"

static struct arena arena;
static struct evidence evidence;
static Pb__Task *task;

static int set_up(void **state)
{
    (void)state;
    evidence = (struct evidence){ 0 };
    task = codec_new(&pb__task__descriptor, &arena);
    task->today = "Friday 2026-12-25";
    return 0;
}

static int tidy_up(void **state)
{
    (void)state;
    buf_free(&evidence.own_words);
    arena_free(&arena);
    return 0;
}

static Pb__Source *source_of(const char *path, const char *text)
{
    Pb__Source *source = codec_new(&pb__source__descriptor, &arena);
    source->path = path;
    source->text = text;
    return source;
}

static Pb__Source *add_source(const char *path, const char *text)
{
    Pb__Source *source = source_of(path, text);
    ARENA_PUSH(&arena, evidence.sources, evidence.source_count, source);
    return source;
}

static Pb__Message *add_message(Pb__Message__Role role, const char *text)
{
    Pb__Message *message = codec_new(&pb__message__descriptor, &arena);
    message->role = role;
    message->text = text;
    ARENA_PUSH(&arena, task->transcript, task->n_transcript, message);
    return message;
}

static const char *joined(const char *const *items, size_t count)
{
    struct buf list = { 0 };
    for (size_t i = 0; i < count; i++)
        buf_printf(&list, "%s;", items[i]);
    return arena_take(&arena, &list);
}

static const char *repeated(const char *text, size_t times)
{
    struct buf all = { 0 };
    for (size_t i = 0; i < times; i++)
        buf_puts(&all, text);
    return arena_take(&arena, &all);
}

#define UNSUPPORTED(grounds) joined((grounds)->unsupported, (grounds)->n_unsupported)
#define HOLDS(source) joined((source)->holds, (source)->n_holds)

static void a_source_has_a_date_and_a_name_and_the_day_is_known(void **state)
{
    (void)state;
    Pb__Source *scan = add_source("/home/a/12/scan_0042.pdf", "Rent £1,150");
    scan->date = "2024-08-19";
    ARENA_PUSH(&arena, evidence.dated, evidence.dated_count, scan);
    add_source("/home/a/other.txt", "Nothing");
    add_message(PB__MESSAGE__ROLE__USER, "Is it over £900?");
    const char *answer = "scan_0042.pdf of 19 August 2024 says £1,150, which is over £900 today, "
                         "25 December. Not 12 or £42. Use \"Ask the web\".";
    Pb__Grounds *grounds = grounds_of(&evidence, task, answer, &arena);
    assert_string_equal(HOLDS(grounds->sources[0]), "scan_0042;19 August 2024;£1,150;");
    assert_string_equal(HOLDS(grounds->sources[1]), "");
    assert_string_equal(UNSUPPORTED(grounds), "12;£42;");
    assert_int_equal(grounds->n_gaps, 0);
}

static void the_day_when_a_file_was_saved_bears_out_nothing(void **state)
{
    (void)state;
    add_source("/policy.txt", "Excess £185")->date = "2026-12-25";
    Pb__Grounds *before = codec_new(&pb__grounds__descriptor, &arena);
    ARENA_PUSH(&arena, before->sources, before->n_sources, source_of("/receipt", "Dishwasher"));
    before->sources[0]->date = "2025-03-02";
    add_message(PB__MESSAGE__ROLE__ASSISTANT, "A receipt.")->grounds = before;
    const char *answer = "Today is 25 December 2026. It is £185 since 2 March 2025.";
    Pb__Grounds *grounds = grounds_of(&evidence, task, answer, &arena);
    assert_int_equal(grounds->n_sources, 1);
    assert_string_equal(HOLDS(grounds->sources[0]), "£185;");
    assert_string_equal(UNSUPPORTED(grounds), "2 March 2025;");
}

static void earlier_sources_count_and_earlier_answers_do_not(void **state)
{
    (void)state;
    Pb__Grounds *before = codec_new(&pb__grounds__descriptor, &arena);
    ARENA_PUSH(&arena, before->sources, before->n_sources, source_of("/idle", "Milk"));
    ARENA_PUSH(&arena, before->sources, before->n_sources, source_of("/policy", "Excess £185"));
    add_message(PB__MESSAGE__ROLE__ASSISTANT, "It is £185, and the fee is £30.")->grounds = before;
    Pb__Grounds *grounds = grounds_of(&evidence, task, "£185 and £30", &arena);
    assert_int_equal(grounds->n_sources, 1);
    assert_string_equal(grounds->sources[0]->path, "/policy");
    assert_string_equal(UNSUPPORTED(grounds), "£30;");
}

static void a_command_does_not_bear_out_what_was_put_in_it(void **state)
{
    (void)state;
    Pb__Source *output = add_source("", "£185 £77 and 412.50");
    output->kind = PB__SOURCE__KIND__COMPUTED;
    output->title = COMMAND_TITLE "printf '£%d ' 185; cat note; sum bills";
    buf_puts(&evidence.own_words, "£77");
    Pb__Grounds *grounds = grounds_of(&evidence, task, "£185, £77, £412.50", &arena);
    assert_string_equal(UNSUPPORTED(grounds), "£185;£77;");
    output->title = "Bills";
    assert_string_equal(UNSUPPORTED(grounds_of(&evidence, task, "£185, £77", &arena)), "");
}

static void a_long_text_is_checked_whole_and_reported_in_parts(void **state)
{
    (void)state;
    const char *filler = repeated("Größere Wörter ohne Zahl.\n", 9000);
    for (int i = 0; i < 70; i++)
        add_source(arena_printf(&arena, "/idle%d", i), repeated("Wörter ", 700));
    const char *text = arena_printf(&arena, "%sFee £61\n%sCode XK-22\n", filler, filler);
    add_source("/long", text)->line = 1;
    Pb__Grounds *grounds = grounds_of(&evidence, task, "£61 with XK-22", &arena);
    assert_int_equal(grounds->n_unsupported + grounds->n_gaps, 0);
    assert_int_equal(grounds->n_sources, 60);
    const Pb__Source *last = grounds->sources[59];
    assert_non_null(strstr(last->text, "Fee £61\n"));
    assert_non_null(strstr(last->text, "Code XK-22\n"));
    assert_in_range(last->line, 8990, 9001);
    assert_true(codec_well_formed(grounds));
    assert_true(protobuf_c_message_get_packed_size(&grounds->base) < 256 * KIB);
}

static void a_check_that_could_not_finish_is_a_gap(void **state)
{
    (void)state;
    struct buf answer = { 0 };
    for (int i = 0; i <= CHECK_FIGURES_MAX; i++)
        buf_printf(&answer, "£%d, ", i);
    Pb__Grounds *grounds = grounds_of(&evidence, task, arena_take(&arena, &answer), &arena);
    assert_int_equal(grounds->n_unsupported, CHECK_FIGURES_MAX);
    assert_non_null(strstr(joined(grounds->gaps, grounds->n_gaps), "too long to check"));

    add_source("/huge", arena_printf(&arena, "%*s£5", (int)CHECK_TEXTS_MAX, ""));
    add_message(PB__MESSAGE__ROLE__USER, "Is it £7?");
    grounds = grounds_of(&evidence, task, "£5", &arena);
    assert_string_equal(UNSUPPORTED(grounds), "£5;");
    assert_non_null(strstr(joined(grounds->gaps, grounds->n_gaps), "sources are too long"));
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tidy_up)
    const struct CMUnitTest tests[] = {
        TEST(a_source_has_a_date_and_a_name_and_the_day_is_known),
        TEST(the_day_when_a_file_was_saved_bears_out_nothing),
        TEST(earlier_sources_count_and_earlier_answers_do_not),
        TEST(a_command_does_not_bear_out_what_was_put_in_it),
        TEST(a_long_text_is_checked_whole_and_reported_in_parts),
        TEST(a_check_that_could_not_finish_is_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
