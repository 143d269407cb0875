#include "tests/unit/unit.h"

#include <locale.h>
#include <string.h>

#include "tui/talk/inert_rows.h"
#include "tui/talk/markdown.h"

static struct arena arena;

/* The rows as they are seen, without the spaces at their ends. */
static const char *drawn(const char *text, bool local, int width)
{
    struct buf no_links = { 0 };
    struct rows rows = markdown_rows(text, local ? &no_links : NULL, NULL, width, &arena);
    struct buf page = { 0 };
    for (size_t i = 0; i < rows.count; i++) {
        struct slice row = slice_of(text_visible(slice_of(rows.items[i]), &arena));
        while (slice_ends(row, " "))
            row.len--;
        assert_true(text_width(row) <= width);
        buf_printf(&page, "%s%.*s", i > 0 ? "\n" : "", (int)row.len, row.ptr);
    }
    return arena_take(&arena, &page);
}

static void blocks_and_spans(void **state)
{
    (void)state;
    assert_string_equal(drawn("# Title\nSome **bold *and* more**, `a*b*`.\n\n\n> Said\n> twice\n\n"
                              "- One\n  - Two\n\n---\n\n```c\nx = **1**;\n\n  y\n```\n\nEnd",
                              false, 40),
                        "Title\nSome bold and more, a*b*.\n\n> Said\n> twice\n\n• One\n  • Two\n\n"
                        "· · ·\n\n  x = **1**;\n\n    y\n\nEnd");
    assert_string_equal(drawn("**5**kg, **合計**は", false, 40), "5kg, 合計は");
    struct rows rows = markdown_rows("a **b** *c* `d`", NULL, NULL, 40, &arena);
    assert_non_null(strstr(rows.items[0], BOLD "b" PLAIN " " ITALIC "c" PLAIN " " CODE "d"));
}

static void what_commonmark_would_change_stays_as_written(void **state)
{
    static const char *const texts[] = {
        "2*3 and 4*5, or 2**3 and 4**5, or (1+2)*3 + 4*(5)",
        "snake_case_name, a/*.txt and b/*.pdf",
        "C:\\Users\\.config and \\\\server\\share",
        "[1]: Budget.xlsx\n[2]: Lease",
        "2024. A good year\n2026. A better one",
        "1. One\n1. One again\n7) Seven",
        "42.\n57.",
        "<b>R&amp;D</b> &#49; ~~old~~",
        "Mo Tu We\n       1\n 6  7  8",
    };
    (void)state;
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_string_equal(drawn(texts[i], false, 60), texts[i]);
}

static void a_link_shows_its_address_and_is_made_inert_last(void **state)
{
    (void)state;
    assert_string_equal(
        drawn("[Bank](https://a.example \"Log in\") <https://b.example>", false, 70),
        "Bank (https://a.example Log in) https://b.example");
    assert_string_equal(drawn("a.c*om* or b`.`com", true, 70), "a.c*om* or b[.]com");
}

static void a_table_keeps_its_labels_at_any_width(void **state)
{
    static const char table[] = "Bills:\n| Month | Gas | Electricity | Water and drains |\n"
                                "|-|-:|-|-|\n| January | €120.50 | €95 | |\n"
                                "| February | €8 | €101 | €30 |\nThat is all.";
    (void)state;
    assert_string_equal(drawn(table, true, 60), "Bills:\n\n"
                                                "Month         Gas  Electricity  Water and drains\n"
                                                "────────  ───────  ───────────  ────────────────\n"
                                                "January   €120.50  €95\n"
                                                "February       €8  €101         €30\n\n"
                                                "That is all.");
    assert_string_equal(drawn(table, true, 32),
                        "Bills:\n\n"
                        "• Month: January\n  Gas: €120.50\n  Electricity: €95\n"
                        "• Month: February\n  Gas: €8\n  Electricity: €101\n"
                        "  Water and drains: €30\n\nThat is all.");
}

static void cells_beyond_the_heading_are_kept(void **state)
{
    (void)state;
    assert_string_equal(drawn("| a |\n|---|\n| 1 | 2 |", false, 40), "a\n─  ─\n1  2");
}

static void half_an_answer_is_drawn_too(void **state)
{
    (void)state;
    assert_string_equal(drawn("- It is **£18", true, 40), "• It is **£18");
    assert_string_equal(drawn("```\nx = *1*", true, 40), "  x = *1*");
}

/* md4c would fill each of the short rows with a thousand empty cells. */
static void a_small_text_cannot_ask_for_much_memory(void **state)
{
    (void)state;
    const char *text = arena_printf(&arena, "%s|\n|-|\n%s", text_repeat("|a", 1000, &arena),
                                    text_repeat("|b|\n", 5000, &arena));
    struct arena used = { 0 };
    struct rows rows = markdown_rows(text, NULL, NULL, 80, &used);
    assert_true(rows.count > 5000 && used.used < 200 * strlen(text));
    arena_free(&used);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_and_spans),
        cmocka_unit_test(what_commonmark_would_change_stays_as_written),
        cmocka_unit_test(a_link_shows_its_address_and_is_made_inert_last),
        cmocka_unit_test(a_table_keeps_its_labels_at_any_width),
        cmocka_unit_test(cells_beyond_the_heading_are_kept),
        cmocka_unit_test(half_an_answer_is_drawn_too),
        cmocka_unit_test(a_small_text_cannot_ask_for_much_memory),
    };
    setlocale(LC_CTYPE, "C.UTF-8");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
