#include "tests/unit/unit.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/mailbox.h"

#define ENVELOPE "From ann@example.org Mon Mar  1 10:00:00 2027\n"
#define MESSAGE ENVELOPE "From: Ann <ann@example.org>\nSubject: Boiler\n\nHello\n\n"

static size_t count_messages(struct slice bytes)
{
    int fd = child_input(bytes);
    int64_t position = 0;
    size_t count = 0;
    struct file_part part;
    while (mailbox_next(fd, &position, &part)) {
        struct slice message = { bytes.ptr + part.offset, (size_t)part.length };
        assert_true(slice_starts(message, "From "));
        assert_int_equal(kind_of_text(message, (struct reading_hints){ 0 }), KIND_MAILBOX);
        assert_int_equal(mailbox_first_length(message), message.len);
        count++;
    }
    assert_int_equal(errno, 0);
    assert_int_equal(position, bytes.len);
    close(fd);
    return count;
}

static void only_an_envelope_starts_a_message(void **state)
{
    (void)state;
    static const struct {
        const char *after;
        size_t count;
    } cases[] = {
        { MESSAGE, 2 },
        { "From - Tue Mar 02 09:00:00 2027\r\nX-Mozilla-Status: 0001\r\n\r\nHi\r\n", 2 },
        { "From 17@xxx Tue Mar 02 09:00:00 +0000 2027\nX-GM-THRID: 1\n\nHi", 2 },
        { "From \r\nX-Mozilla-Status: 0001\r\nSubject: a\r\n\r\nHi", 2 },
        { "From now on, we meet at 10:30.\n", 1 },
        { "From 10:30 on 2 May 2027 we are away\nNote: feed the cat\n", 1 },
        { "From Mon Mar 1 10:00 2027 the road is shut\nand stays so.\n", 1 },
        { "From my phone\nFrom: Bob\nTo: Ann\nSubject: Re\n\nYes\n", 1 },
        { ">" MESSAGE, 1 },
        { "From ", 1 },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct buf mailbox = { 0 };
        buf_printf(&mailbox, "%s%s", MESSAGE, cases[i].after);
        if (count_messages(buf_slice(&mailbox)) != cases[i].count)
            fail_msg("wrong count with: %s\n", cases[i].after);
        buf_free(&mailbox);
    }
}

static void an_envelope_is_found_wherever_a_window_ends(void **state)
{
    (void)state;
    for (size_t pad = 5900; pad < 8300; pad++) {
        struct buf mailbox = { 0 };
        buf_printf(&mailbox, "%s%*s\n%s%9000s", MESSAGE, (int)pad, "", MESSAGE, "");
        assert_int_equal(count_messages(buf_slice(&mailbox)), 2);
        buf_free(&mailbox);
    }
}

static void a_mailbox_may_pass_four_gigabytes(void **state)
{
    (void)state;
    const int64_t far = (int64_t)5 << 30;
    int fd = child_input(slice_of(MESSAGE));
    assert_int_equal(pwrite(fd, MESSAGE MESSAGE, 2 * strlen(MESSAGE), far), 2 * strlen(MESSAGE));
    assert_true(mailbox_is(fd, (struct reading_hints){ .name = "Inbox" }));
    int64_t position = far;
    struct file_part part;
    assert_true(mailbox_next(fd, &position, &part));
    assert_true(mailbox_next(fd, &position, &part));
    assert_int_equal(part.offset, far + (int64_t)strlen(MESSAGE));
    assert_false(mailbox_next(fd, &position, &part));
    close(fd);
    assert_false(mailbox_next(fd, &position, &part));
    assert_int_equal(errno, EBADF);
}

static void mail_is_told_from_notes(void **state)
{
    (void)state;
    static const struct {
        const char *name, *text;
        enum kind kind;
    } cases[] = {
        { "a", "Delivered-To: b@c\nFrom: a@b\n\nHi", KIND_MAIL },
        { "a", "X-Spam: no\r\n\tmore\r\nFrom: a@b\r\n\r\nHi", KIND_MAIL },
        { "a", "Return-Path: <>\nReceived: by x\nMessage-ID: <1>\n\nHi", KIND_MAIL },
        { "Mail/cur/1800000000.M1P2.host:2,S", "Subject: draft\n\nHi", KIND_MAIL },
        { "note", "From: Mum\nTo: Sam\nSubject: keys\n\nUnder the mat", KIND_TEXT },
        { "note", "From: the clinic\nX-ray: on Monday\n", KIND_TEXT },
        { "new/list", "Milk: 2\nEggs: 6\n", KIND_TEXT },
        { "note", "From Monday on\nBins: green\n", KIND_TEXT },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct reading_hints hints = { .name = cases[i].name };
        if (kind_of_text(slice_of(cases[i].text), hints) != cases[i].kind)
            fail_msg("wrong kind: %s\n", cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_envelope_starts_a_message),
        cmocka_unit_test(an_envelope_is_found_wherever_a_window_ends),
        cmocka_unit_test(a_mailbox_may_pass_four_gigabytes),
        cmocka_unit_test(mail_is_told_from_notes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
