#include "tests/unit/unit.h"

#include <string.h>

#include "agents/inside/check/check.h"
#include "base/files.h"

static struct slice take_column(struct slice *row, struct buf *out)
{
    struct slice column = slice_of("");
    slice_split(row, '|', &column);
    column = slice_trim(column);
    while (column.len > 0) {
        bool line_break = slice_starts(column, "\\n");
        buf_append(out, line_break ? slice_of("\n") : (struct slice){ column.ptr, 1 });
        column = slice_skip(column, line_break ? 2 : 1);
    }
    return slice_of(buf_text(out));
}

static bool lists_are(const struct check *check, const struct findings *findings, bool found,
                      struct slice expected)
{
    struct buf list = { 0 };
    for (size_t i = 0; i < check_count(check); i++) {
        if (findings->found[i] != found)
            continue;
        if (list.len > 0)
            buf_putc(&list, ';');
        buf_append(&list, check_figure(check, i));
    }
    bool same = slice_equal(slice_of(buf_text(&list)), expected);
    if (!same)
        print_error("%s: %s\n", found ? "found" : "not found", buf_text(&list));
    buf_free(&list);
    return same;
}

static bool row_holds(struct slice row)
{
    struct buf columns[4] = { 0 };
    struct text source = { take_column(&row, &columns[0]), TEXT_ORDINARY, "2026-03-09" };
    struct check *check = check_new(take_column(&row, &columns[1]));
    struct findings findings = { 0 };
    check_text(check, source, &findings);
    bool found = lists_are(check, &findings, true, take_column(&row, &columns[2]));
    bool missing = lists_are(check, &findings, false, take_column(&row, &columns[3]));
    check_destroy(check);
    for (size_t i = 0; i < COUNT(columns); i++)
        buf_free(&columns[i]);
    return found && missing;
}

static void each_case_is_judged_rightly(void **state)
{
    (void)state;
    struct buf cases = { 0 };
    struct error err;
    assert_true(file_read(TESTS_DIR "/cases/figures.txt", MIB, &cases, &err));
    size_t rows = 0;
    size_t wrong = 0;
    struct slice rest = buf_slice(&cases);
    struct slice row;
    while (slice_split(&rest, '\n', &row)) {
        if (row.len == 0 || row.ptr[0] == '#')
            continue;
        rows++;
        if (!row_holds(row)) {
            print_error("  in: %.*s\n", (int)row.len, row.ptr);
            wrong++;
        }
    }
    buf_free(&cases);
    assert_true(rows > 100);
    assert_int_equal(wrong, 0);
}

/* A model that copies its source must never be marked. */
static void a_source_bears_out_its_own_words(void **state)
{
    (void)state;
    struct buf cases = { 0 };
    struct error err;
    assert_true(file_read(TESTS_DIR "/cases/figures.txt", MIB, &cases, &err));
    struct slice rest = buf_slice(&cases);
    struct slice row;
    size_t wrong = 0;
    while (slice_split(&rest, '\n', &row)) {
        struct check *check = check_new(row);
        struct findings findings = { 0 };
        check_text(check, (struct text){ row, TEXT_ORDINARY, "" }, &findings);
        if (!lists_are(check, &findings, false, slice_of("")))
            wrong++;
        check_destroy(check);
    }
    buf_free(&cases);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_is_judged_rightly),
        cmocka_unit_test(a_source_bears_out_its_own_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
