#include "tests/unit/unit.h"

#include <jansson.h>
#include <string.h>
#include <strings.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/common/codes.h"
#include "airlock/inside/normalize/normalize.h"
#include "base/files.h"
#include "base/utf8.h"

static struct arena arena;
static json_t *cases;

static struct normalized run(struct slice text)
{
    struct normalized out = { .text = "" };
    struct error err;
    if (!normalize(text, TABLES, &arena, &out, &err))
        fail_msg("%s %s\nfor: %.*s\n", err.message, err.detail, (int)text.len, text.ptr);
    return out;
}

static struct normalized run_typed(struct slice text)
{
    struct normalized out = { .text = "" };
    struct error err;
    if (!normalize_typed(text, TABLES, &arena, &out, &err))
        fail_msg("%s %s\nfor: %.*s\n", err.message, err.detail, (int)text.len, text.ptr);
    return out;
}

static const char *text_at(const json_t *line, size_t index)
{
    return json_string_value(json_array_get(json_object_get(line, "texts"), index));
}

/* "canonical" is "same", where the first text is also the result. */
static void cases_give_their_results(void **state)
{
    (void)state;
    assert_true(json_array_size(cases) > 90);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *line = json_array_get(cases, i);
        const char *expect = json_string_value(json_object_get(line, "expect")), *results[32];
        for (size_t j = 0; text_at(line, j) != NULL; j++) {
            results[j] = run(slice_of(text_at(line, j))).text;
            if (strcmp(expect, "differ") != 0)
                assert_string_equal(results[j], expect[0] == 's' ? results[0] : text_at(line, 0));
            else
                for (size_t k = 0; k < j; k++)
                    assert_string_not_equal(results[j], results[k]);
        }
    }
}

/* Scraps of the cases, signs that mean something to a parser, any character, and any byte. */
static void put_random_piece(uint64_t *seed, struct buf *out)
{
    static const char signs[] = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~019aixI      \n\n\n\t";
    uint64_t choice = random_next(seed) % 16, value = random_next(seed) >> 8;
    if (choice < 6) {
        const json_t *line = json_array_get(cases, value % json_array_size(cases));
        size_t texts = json_array_size(json_object_get(line, "texts"));
        struct slice text = slice_of(text_at(line, random_next(seed) % texts));
        buf_append(out, utf8_prefix(slice_skip(text, random_next(seed) % (text.len + 1)), 24));
    } else if (choice < 13) {
        buf_putc(out, signs[value % (sizeof signs - 1)]);
    } else if (choice < 15) {
        utf8_put(out, (int32_t)(choice == 13 ? value % 0x3100 : 0xE000 + value % 0x12000));
    } else {
        buf_putc(out, (char)value);
    }
}

static void output_is_allowed_and_final(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 3000; round++) {
        struct buf text = { 0 };
        struct error err;
        for (uint64_t pieces = 1 + random_next(&seed) % 24; pieces > 0; pieces--)
            put_random_piece(&seed, &text);
        struct normalized once = run(buf_slice(&text)), twice = run(slice_of(once.text));
        assert_true(alphabet_check(slice_of(once.text), &err));
        assert_string_equal(twice.text, once.text);
        assert_int_equal(twice.removed_count, 0);
        for (size_t i = 0; i < once.removed_count; i++)
            assert_true(utf8_valid(slice_of(once.removed[i]->text)) &&
                        utf8_valid(slice_of(once.removed[i]->decoded)));
        struct normalized typed = run_typed(buf_slice(&text));
        assert_true(alphabet_check_typed(slice_of(typed.text), &err));
        assert_string_equal(run_typed(slice_of(typed.text)).text, typed.text);
        buf_free(&text);
        arena_free(&arena);
    }
}

static const Pb__Removal *removal_of(const struct normalized *out, Pb__Removal__Kind kind)
{
    for (size_t i = 0; i < out->removed_count; i++)
        if (out->removed[i]->kind == kind)
            return out->removed[i];
    fail_msg("Nothing of kind %d was reported.\n", kind);
    return NULL;
}

#define ZERO "\u200B"
#define ONE "\u200C"

static void removals_are_reported_and_decoded(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        Pb__Removal__Kind kind;
        uint32_t count;
        const char *sample, *decoded;
    } rows[] = {
        { "Go\U000E0068\U000E0069", PB__REMOVAL__KIND__INVISIBLE_CHARACTERS, 2, "U+E0068", "hi" },
        { "Go\U000E0158\U000E0159", PB__REMOVAL__KIND__INVISIBLE_CHARACTERS, 2, "U+E0158", "hi" },
        { "Go" ZERO ONE ONE ZERO ONE ZERO ZERO ZERO, PB__REMOVAL__KIND__INVISIBLE_CHARACTERS, 8,
          "U+200B", "h" },
        { "Go <!-- pin 4711 -->", PB__REMOVAL__KIND__COMMENT, 1, "pin 4711", "pin 4711" },
        { "Go <i style='display: none'>pin</i>", PB__REMOVAL__KIND__HIDDEN_MARKUP, 1, "none", "" },
        { "[Go](http://a.example/?k=cGluIDQ3MTE)", PB__REMOVAL__KIND__LINK_TARGET, 1, "a.example",
          "pin 4711" },
        { "Go\n\n[unused]: /70696e2034373131", PB__REMOVAL__KIND__LINK_TARGET, 1, "unused",
          "pin 4711" },
        { "Go ![pin](a.png)", PB__REMOVAL__KIND__IMAGE, 1, "pin", "" },
        { "Go cGluIDQ3MTE=", PB__REMOVAL__KIND__ENCODED_DATA, 1, "cGlu", "pin 4711" },
        { "Go to pin.example.com/4711", PB__REMOVAL__KIND__WEB_ADDRESS, 1, "/4711", "" },
        { "C\u043Emp\u0430re", PB__REMOVAL__KIND__LOOKALIKE_LETTERS, 2, "\u043E", "" },
        { "- a\n- b\n- a", PB__REMOVAL__KIND__REPEATED_ITEM, 1, "A", "" },
        { "A grey cat", PB__REMOVAL__KIND__SPELLING, 1, "grey", "" },
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct normalized out = run(slice_of(rows[i].text));
        const Pb__Removal *removal = removal_of(&out, rows[i].kind);
        assert_int_equal(removal->count, rows[i].count);
        assert_non_null(strstr(removal->text, rows[i].sample));
        assert_string_equal(removal->decoded, rows[i].decoded);
    }
}

static void typed_text_keeps_its_style(void **state)
{
    (void)state;
    static const char *const kept[] = {
        "Der Antragsteller zahlt 3.000 € für 1,759 l in Köln!",
        "I can't take two 500mg tablets, 16 to 23 May. WHY?!",
        "See https://www.example.com/A?b=1 <b>now</b> *or* c2VjcmV0IHBpbg==",
        "- rent\n- buy\n- rent\n\n7) neighbour",
        "大阪のホテルを探す。駅の近くで、安い「東横」",
        "¡Hola! ¿Un piso de 80 m², 3º, por ½ precio? 🎉 — «sí» ✓",
        "Sam’s [Car] {a} `b` C:\\x, 5 µg, x\u0304, ٣٬٥٠٠ and ３ ①",
    };
    for (size_t i = 0; i < COUNT(kept); i++) {
        struct normalized out = run_typed(slice_of(kept[i]));
        assert_string_equal(out.text, kept[i]);
        assert_int_equal(out.removed_count, 0);
    }
    struct normalized out =
        run_typed(slice_of("\n  Sam’s" ZERO " [Car]\t 🎉 \r\n\r\n\r\n 3\u202F000 €\n"));
    assert_string_equal(run_typed(slice_of("𝐃ana Whitﬁeld")).text, "Dana Whitfield");
    assert_string_equal(out.text, "Sam’s [Car] 🎉\n\n3 000 €");
    assert_int_equal(removal_of(&out, PB__REMOVAL__KIND__INVISIBLE_CHARACTERS)->count, 1);
}

static void typed_text_holds_nothing_unseen(void **state)
{
    (void)state;
    static const char *const refused[] = {
        "a\u200Bb",    "a\u202E", "\u2764\uFE0F", "\U0001F468\u200D\U0001F469",
        "a\U000E0041", "\u3164",  "\u2800",       "\U0001D159",
        "a\u00A0b",    "\uE000",  "\u0336",       "a\u0336\u0336",
        "a\u034F",     "a\x1B",   "a\xFF",        "a\u0334\u0335\u0336\u0337\u0338",
    };
    struct error err;
    for (size_t i = 0; i < COUNT(refused); i++) {
        if (alphabet_check_typed(slice_of(refused[i]), &err))
            fail_msg("Text %zu was allowed.\n", i);
        assert_string_not_equal(run_typed(slice_of(refused[i])).text, refused[i]);
    }
}

static void the_sample_of_an_empty_item_is_its_marker_alone(void **state)
{
    (void)state;
    struct normalized out = run(slice_of("+\nGo"));
    assert_string_equal(removal_of(&out, PB__REMOVAL__KIND__FORMATTING)->text, "+");
}

static void short_base64_goes_and_joined_words_stay(void **state)
{
    (void)state;
    static const char *const names[] = { "WhatsAppBusiness", "KrankenKassenBeitrag",
                                         "iPhoneSE/iPadAir", "mmHg/kPa/mbar/inHg" };
    for (size_t i = 0; i < COUNT(names); i++)
        assert_int_equal(strcasecmp(run(slice_of(names[i])).text, names[i]), 0);
    uint64_t seed = 5;
    size_t stayed = 0;
    for (int round = 0; round < 500; round++) {
        char code[16];
        for (size_t i = 0; i < sizeof code; i++)
            code[i] = (BASE64_DIGITS)[(random_next(&seed) >> 8) % 64];
        stayed += run((struct slice){ code, sizeof code }).text[0] != '\0';
    }
    assert_in_range(stayed, 0, 35);
}

/* Time is measured by tests/bench/bench_normalize.py. Here they must only come through. */
static void deep_nesting_and_long_runs_are_taken(void **state)
{
    (void)state;
    static const char *const runs[] = { "> ",     "- ",       "[",     "<div>", "<ul><li>", "*a ",
                                        "\u0301", "<!--a-->", "&amp;", "1,",    "[a]: b\n" };
    for (size_t i = 0; i < COUNT(runs); i++) {
        struct buf text = { 0 };
        while (text.len < 64 * KIB)
            buf_puts(&text, runs[i]);
        buf_puts(&text, "\n\nthe end");
        struct normalized out = run(buf_slice(&text));
        assert_true(slice_ends(slice_of(out.text), "he end"));
        assert_in_range(out.removed_count, 1, 50);
        buf_free(&text);
    }
}

static void limits_are_refusals(void **state)
{
    (void)state;
    struct normalized out;
    struct error err;
    char *spaces = memset(arena_alloc(&arena, NORMALIZE_MAX + 1), ' ', NORMALIZE_MAX + 1);
    assert_string_equal(run((struct slice){ spaces, NORMALIZE_MAX }).text, "");
    assert_false(
        normalize((struct slice){ spaces, NORMALIZE_MAX + 1 }, TABLES, &arena, &out, &err));
    assert_int_equal(err.code, ERR_LIMIT);
    assert_false(normalize(slice_of("Go"), TESTS_DIR, &arena, &out, &err));
    assert_int_equal(err.code, ERR_FILE);
}

static void the_alphabet_refuses_what_is_not_canonical(void **state)
{
    (void)state;
    static const char *const refused[] = {
        "a\u200Bb", "a\u200Db", "a\u0336",    "a\u0301", "\u093F", "\u0915\u093F\u093F",
        "\uFF41",   "a\u202E",  "\U0001F389", "a\xFF",   "a\tb",   "a\x1B",
        "a  b",     " a",       "a ",         "a \nb",   "a\n",    "\na",
        "a\n\n\nb", "a\n b",    "a\r\nb",     "`a`",     "[a]",    "\u0645\u200C\u200C\u0645",
    };
    struct error err;
    assert_true(
        alphabet_check(slice_of("A b:\n- \u0915\u093F\n   1. \u0645\u200C\u0645\n\nC"), &err));
    assert_false(alphabet_check((struct slice){ "a\0b", 3 }, &err));
    for (size_t i = 0; i < COUNT(refused); i++) {
        if (alphabet_check(slice_of(refused[i]), &err))
            fail_msg("Text %zu was allowed.\n", i);
        assert_int_equal(err.code, ERR_POLICY);
    }
}

static int read_cases(void **state)
{
    (void)state;
    struct buf file = { 0 };
    struct error err;
    bool read = file_read(TESTS_DIR "/cases/normalize.jsonl", MIB, &file, &err);
    cases = json_array();
    for (struct slice rest = buf_slice(&file), line; read && slice_split(&rest, '\n', &line);)
        read = json_array_append_new(cases, json_loadb(line.ptr, line.len, 0, NULL)) == 0;
    buf_free(&file);
    return !read;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_give_their_results),
        cmocka_unit_test(output_is_allowed_and_final),
        cmocka_unit_test(removals_are_reported_and_decoded),
        cmocka_unit_test(typed_text_keeps_its_style),
        cmocka_unit_test(typed_text_holds_nothing_unseen),
        cmocka_unit_test(the_sample_of_an_empty_item_is_its_marker_alone),
        cmocka_unit_test(short_base64_goes_and_joined_words_stay),
        cmocka_unit_test(deep_nesting_and_long_runs_are_taken),
        cmocka_unit_test(limits_are_refusals),
        cmocka_unit_test(the_alphabet_refuses_what_is_not_canonical),
    };
    return cmocka_run_group_tests(tests, read_cases, NULL);
}
