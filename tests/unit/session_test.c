/* Sessions with the real reader. */
#include "tests/unit/unit.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/mailbox.h"
#include "agents/inside/reader/session.h"

static const char message[] = "From ann@example.org Mon Mar  1 10:00:00 2027\r\n"
                              "From: =?utf-8?q?Zo=C3=AB?= <zoe@example.org>\r\n"
                              "Date: Mon, 1 Mar 2027 11:00:00 +0100\r\n"
                              "Subject: The\r\n boiler\r\n\r\n"
                              "Hello\r\n\r\nFrom now on it is 12.50.\r\n\r\n";

static struct reader_session session;
static struct arena arena;

static int tidy_up(void **state)
{
    (void)state;
    session_end(&session);
    arena_free(&arena);
    return 0;
}

static Pb__Reading *begin(const char *bytes, const char *name)
{
    struct file_part part = { child_input(slice_of(bytes)), 0, (int64_t)strlen(bytes) };
    Pb__Reading *reading =
        session_begin(&session, part, (struct reading_hints){ .name = name }, &arena);
    close(part.fd);
    return reading;
}

static Pb__Reading *read_whole(const char *bytes, const char *name)
{
    assert_null(begin(bytes, name));
    return session_finish(&session, &arena);
}

static void what_needs_no_parser_starts_no_process(void **state)
{
    (void)state;
    assert_string_equal(begin("A note", "a.txt")->text, "A note\n");
    assert_int_equal(begin("Rar!\x1A..", "a")->problem, PB__READING__PROBLEM__UNKNOWN_KIND);
    assert_int_equal(session.pid, 0);
}

static void files_have_their_shapes(void **state)
{
    (void)state;
    assert_int_equal(read_whole("a,b\n1,2\n", "caf\xE9.csv")->shape, PB__READING__SHAPE__TABLE);
    const char *calendar = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270301T100000\n"
                           "SUMMARY:Dentist\nEND:VEVENT\nEND:VCALENDAR\n";
    assert_int_equal(read_whole(calendar, NULL)->shape, PB__READING__SHAPE__CALENDAR);
    assert_int_equal(read_whole("<html>Hi", NULL)->shape, PB__READING__SHAPE__PROSE);
    Pb__Reading *two = read_whole(arena_printf(&arena, "%s%s", message, message), NULL);
    assert_int_equal(two->shape, PB__READING__SHAPE__PROSE);
    assert_string_equal(two->sender, "");
}

static void a_mailbox_past_the_size_limit_takes_few_processes(void **state)
{
    (void)state;
    enum { MESSAGES = 1100 };
    int64_t position = (int64_t)3 << 30;
    int fd = child_input(slice_of(""));
    lseek(fd, position, SEEK_SET);
    for (int i = 0; i < MESSAGES; i++)
        assert_int_equal(write(fd, message, strlen(message)), strlen(message));
    int count = 0;
    int processes = 0;
    struct file_part part;
    while (mailbox_next(fd, &position, &part)) {
        pid_t before = session.pid;
        assert_null(session_begin(&session, part, (struct reading_hints){ 0 }, &arena));
        if (session.pid != before)
            processes++;
        Pb__Reading *reading = session_finish(&session, &arena);
        assert_int_equal(reading->shape, PB__READING__SHAPE__MAIL);
        assert_int_equal(reading->date, 1803895200);
        assert_string_equal(reading->sender, "Zoë <zoe@example.org>");
        assert_string_equal(reading->subject, "The boiler");
        assert_non_null(strstr(reading->text, "From now on it is 12.50."));
        count++;
    }
    assert_int_equal(count, MESSAGES);
    assert_int_equal(processes, 2); /* the first has retired, with whatever it leaked */
    close(fd);
}

static void a_crash_or_a_time_out_costs_one_file(void **state)
{
    (void)state;
    assert_string_equal(read_whole("<html>one", NULL)->text, "one\n");
    kill(session.pid, SIGSTOP);
    assert_null(begin("<html>two", NULL));
    kill(session.pid, SIGKILL);
    assert_int_equal(session_finish(&session, &arena)->problem, PB__READING__PROBLEM__DAMAGED);

    assert_string_equal(read_whole("<html>three", NULL)->text, "three\n");
    pid_t stopped = session.pid;
    kill(stopped, SIGSTOP);
    assert_null(begin("<html>four", NULL));
    session.deadline_ms = 0;
    assert_int_equal(session_finish(&session, &arena)->problem, PB__READING__PROBLEM__TOO_LARGE);
    assert_int_equal(kill(stopped, 0), -1);

    assert_string_equal(read_whole("<html>five", NULL)->text, "five\n");
    kill(session.pid, SIGKILL);
    assert_int_equal(poll(&(struct pollfd){ .fd = session.channel }, 1, 60000), 1);
    assert_string_equal(read_whole("<html>six", NULL)->text, "six\n");
}

static void an_answer_that_waits_is_good_after_the_deadline(void **state)
{
    (void)state;
    assert_null(begin(arena_printf(&arena, "<html>%0900000d", 7), NULL));
    struct pollfd channel = { .fd = session.channel, .events = POLLIN };
    assert_int_equal(poll(&channel, 1, 60000), 1);
    session.deadline_ms = 0;
    assert_int_equal(strlen(session_finish(&session, &arena)->text), 900001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(what_needs_no_parser_starts_no_process, tidy_up),
        cmocka_unit_test_teardown(files_have_their_shapes, tidy_up),
        cmocka_unit_test_teardown(a_mailbox_past_the_size_limit_takes_few_processes, tidy_up),
        cmocka_unit_test_teardown(a_crash_or_a_time_out_costs_one_file, tidy_up),
        cmocka_unit_test_teardown(an_answer_that_waits_is_good_after_the_deadline, tidy_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
