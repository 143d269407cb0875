#include "tests/unit/unit.h"

#include <locale.h>
#include <string.h>

#include "tui/talk/document_rows.h"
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
    assert_string_equal(drawn("At 192.0.2.7. Or not", true, 70), "At 192[.]0[.]2[.]7. Or not");
    assert_non_null(strstr(drawn("“192.0.2.8”", true, 70), "“192[.]0[.]2[.]8”"));
    assert_non_null(strstr(drawn("192.0.2.7:80/x", true, 70), "192[.]0[.]2[.]7[:]80/x [made up"));
    static const char figures[] = "1.2.2027, 1.200.000.000 Rp, 01.23.45.67.89, v1.2.3.4, 3.5/5";
    assert_string_equal(drawn(figures, true, 70), figures);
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

/* The document from the words `from` to its end. */
static const char *drawn_from(const char *document, const char *from, int width)
{
    struct slice part = slice_of(strstr(document, from));
    struct rows rows = document_rows(slice_of(document), part, true, width, &arena);
    struct buf page = { 0 };
    for (size_t i = 0; i < rows.count; i++) {
        assert_true(text_width(slice_of(rows.items[i])) <= width);
        buf_printf(&page, "%s\n", rows.items[i]);
    }
    return arena_take(&arena, &page);
}

static void a_documents_table_has_its_heading_in_every_part(void **state)
{
    static const char chart[] = "Other | Table | Here\na | b | c\n\nFor | Joan\n"
                                "Medicine | Morning | 12:00 | Night\nLevothyroxine | 50 µg\n"
                                "Aspirin\nAmitriptyline | | | 10 mg\n| | 1 \\| 2\n\nSigned\n";
    (void)state;
    assert_string_equal(drawn_from(chart, "Amit", 60),
                        "Medicine       Morning  12:00   Night\n"
                        "─────────────  ───────  ──────  ─────\n"
                        "Amitriptyline                   10 mg\n"
                        "                        1 \\| 2\n\nSigned\n");
    assert_string_equal(
        drawn_from(chart, "Aspirin", 30),
        "Aspirin\n• Medicine: Amitriptyline\n  Night: 10 mg\n• 12:00: 1 \\| 2\n\nSigned\n");
    /* Half a row is left as it is. */
    assert_true(slice_starts(slice_of(drawn_from(chart, "| 10 mg", 60)), "| 10 mg\n"));

    /* A table goes on over a page, unless the page starts with another. */
    static const char pages[] =
        "Day | Out | In\n1 | 5.00\n\f| | 7.00\n\fWho | What | Sum\nAnn | | 9\n";
    assert_string_equal(drawn_from(pages, "\f", 60),
                        "Day  Out   In\n───  ────  ────\n           7.00\n"
                        "Who  What  Sum\n───  ────  ───\nAnn        9\n");
    assert_string_equal(drawn_from(pages, "Ann", 60),
                        "Who  What  Sum\n───  ────  ───\nAnn        9\n");

    struct buf statement = { 0 };
    buf_puts(&statement, "Day | Out | In\n");
    for (int day = 1; day <= 5000; day++)
        buf_printf(&statement, "%d | | 2.50\n", day);
    assert_string_equal(drawn_from(arena_take(&arena, &statement), "5000", 60),
                        "Day   Out  In\n────  ───  ────\n5000       2.50\n");
}

static void a_document_gets_no_heading_that_it_lacks(void **state)
{
    (void)state;
    assert_string_equal(drawn_from("Name | Ann\nStreet | Oak Road\n", "Street", 40),
                        "Street  Oak Road\n");
    assert_string_equal(drawn_from("2 May | Rent | 850.00\n3 May | Bus | 2.00\n", "3 May", 16),
                        "3 May | Bus |\n2.00\n");
    assert_string_equal(drawn_from("Home | About | Help\n\nText", "Home", 40),
                        "Home | About | Help\n\nText\n");
}

static void a_documents_table_is_inert(void **state)
{
    (void)state;
    for (int width = 20; width < 80; width += 10) {
        const char *page = drawn_from("A | b.com | C\nx | y | https://evil.com/x\n", "x |", width);
        assert_null(strstr(page, ".com"));
        assert_non_null(strstr(page, "[.]"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_and_spans),
        cmocka_unit_test(what_commonmark_would_change_stays_as_written),
        cmocka_unit_test(a_link_shows_its_address_and_is_made_inert_last),
        cmocka_unit_test(a_table_keeps_its_labels_at_any_width),
        cmocka_unit_test(cells_beyond_the_heading_are_kept),
        cmocka_unit_test(a_documents_table_has_its_heading_in_every_part),
        cmocka_unit_test(a_document_gets_no_heading_that_it_lacks),
        cmocka_unit_test(a_documents_table_is_inert),
        cmocka_unit_test(half_an_answer_is_drawn_too),
        cmocka_unit_test(a_small_text_cannot_ask_for_much_memory),
    };
    setlocale(LC_CTYPE, "C.UTF-8");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
