/* Wrapping loses nothing, and gives rows that fit. For local text it makes no link either. */
#include "tests/fuzz/rows.h"

#include "tui/talk/inert_rows.h"

static void check_rows_are_the_text(const char *text, int width, struct arena *arena)
{
    struct slice rest = slice_of(text);
    while (rest.len > 0) {
        const char *start = rest.ptr;
        size_t left = rest.len;
        struct slice row = text_take_row(&rest, width);
        assert(row.ptr == start && row.len > 0 && row.len + rest.len == left);
        assert(utf8_valid(row));
        assert(memchr(row.ptr, '\n', row.len - 1) == NULL);
        assert_row_fits(arena_text(arena, row), width, arena);
    }
}

static void check_margins(const char *text, int width, struct arena *arena)
{
    struct rows rows = { 0 };
    rows_wrap(&rows, arena, (struct margin){ "You │ ", "    │ " }, text, width);
    assert(rows.count > 0);
    for (size_t i = 0; i < rows.count; i++) {
        assert(slice_starts(slice_of(as_drawn(rows.items[i], arena)), i == 0 ? "You │" : "    │"));
        assert_row_fits(rows.items[i], width, arena);
    }
}

static void check_columns(const char *text, int width, struct arena *arena)
{
    const char *line = arena_text(arena, (struct slice){ text, strcspn(text, "\n") });
    assert(text_width(slice_of(text_fit(line, width, arena))) == width);
    struct rows rows = { 0 };
    rows_spread(&rows, arena, line, width);
    rows_beside(&rows, arena, (struct column[]){ { "Before", text }, { "After", line } }, width);
    for (size_t i = 0; i < rows.count; i++)
        assert_row_fits(rows.items[i], width, arena);
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    int width = take_width(&input);
    const char *text = utf8_repaired(arena, input);
    check_rows_are_the_text(text, width, arena);
    check_margins(text, width, arena);
    check_columns(text, width, arena);
    struct rows rows = verbatim_rows(slice_of(text), true, width, arena);
    for (size_t i = 0; i < rows.count; i++) {
        assert(utf8_valid(slice_of(rows.items[i]))); /* so it has no style */
        assert_row_fits(rows.items[i], width, arena);
        assert_no_link(rows.items[i], arena);
    }
}
