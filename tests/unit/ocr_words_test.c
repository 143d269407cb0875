/* What is made of tesseract's words, given as the rows of its TSV output. */
#include "tests/unit/unit.h"

#include "agents/inside/reader/ocr_words.h"

enum { SURE = 95, UNSURE = 40, FOOT = 130, CAPITAL = 30 };

/* A word on the one line of a page. */
struct seen {
    const char *text;
    int left, width, height, confidence;
};

// clang-format off
#define WORD(text, left) { text, left, 80, CAPITAL, SURE }
#define BAR(left) { "|", left, 5, CAPITAL, SURE }
// clang-format on
#define LINE(...) ((const struct seen[]){ __VA_ARGS__, { 0 } })

static struct words words_of(const struct seen *line, struct arena *arena)
{
    struct words words = { 0 };
    for (int i = 0; line[i].text != NULL; i++) {
        struct seen word = line[i];
        const char *row =
            arena_printf(arena, "5\t1\t1\t1\t1\t%d\t%d\t%d\t%d\t%d\t%d\t%s", i + 1, word.left,
                         FOOT - word.height, word.width, word.height, word.confidence, word.text);
        words_add(&words, slice_of(row), arena);
    }
    return words;
}

/* `second` is another try at the same line, or NULL. */
static void expect(const struct seen *first, const struct seen *second, const char *wanted)
{
    struct page page = { .width = 1000, .height = 1000 };
    struct words words = words_of(first, &page.arena);
    if (second != NULL) {
        struct words other = words_of(second, &page.arena);
        words_complete(&words, &other, &page.arena);
    }
    words_put_on(&words, &page);
    struct buf text = { 0 };
    for (size_t i = 0; i < page.word_count; i++)
        buf_printf(&text, "%s%s", i > 0 ? " " : "", page.words[i].text);
    assert_string_equal(buf_text(&text), wanted);
    buf_free(&text);
    arena_free(&page.arena);
}

static void a_misread_unit_or_half_is_doubted(void **state)
{
    expect(LINE(WORD("50", 0), WORD("yg", 100), WORD("25pg/h", 200), WORD("V2", 300)), NULL,
           "50 yg(?) 25pg/h(?) V2(?)");
    expect(LINE(WORD("50", 0), WORD("mg", 100), WORD("page", 200), WORD("Yes", 300)), NULL,
           "50 mg page Yes");
    expect(LINE(WORD("Total", 0), { "4.20", 100, 80, CAPITAL, UNSURE }), NULL, "Total 4.20(?)");
    (void)state;
}

static void a_bare_stroke_is_a_letter_a_figure_or_litter(void **state)
{
    expect(LINE(WORD("and", 0), BAR(95), WORD("am", 115)), NULL, "and I am");
    expect(LINE(WORD("Dose", 0), BAR(400)), NULL, "Dose 1(?)");
    /* What is left of a rule is too tall, and dust is too small. */
    expect(LINE(WORD("Dose", 0), { "|", 400, 8, 2 * CAPITAL, SURE }, WORD("one", 415)), NULL,
           "Dose one");
    expect(LINE(WORD("Dose", 0), { "e", 200, 4, 4, UNSURE }, WORD("one", 415)), NULL, "Dose one");
    (void)state;
}

static void a_second_try_adds_and_mends(void **state)
{
    expect(LINE(WORD("Milk", 0), { "l.2O", 100, 80, CAPITAL, UNSURE }),
           LINE(WORD("Silk", 0), WORD("1.20", 100), { "7", 300, 20, CAPITAL, UNSURE },
                { "ee", 500, 40, CAPITAL, UNSURE }),
           "Milk 1.20 7(?)");
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_misread_unit_or_half_is_doubted),
        cmocka_unit_test(a_bare_stroke_is_a_letter_a_figure_or_litter),
        cmocka_unit_test(a_second_try_adds_and_mends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
