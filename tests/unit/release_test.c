#include "tests/unit/unit.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "airlock/brief.h"
#include "airlock/release.h"

#define KIND(name) PB__DETAIL__KIND__##name

static struct meter meter;
static struct arena arena;

static Pb__Detail detail_of(Pb__Detail__Kind kind, const char *value)
{
    Pb__Detail detail = PB__DETAIL__INIT;
    detail.kind = kind;
    detail.value = value;
    return detail;
}

/* 2^-cost, or 0 for a value that is refused. */
PRINTF_LIKE(2, 3) static double share(Pb__Detail__Kind kind, const char *format, ...)
{
    static struct buf line;
    char value[128];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);
    uint64_t cost = 0;
    Pb__Detail detail = detail_of(kind, value);
    buf_truncate(&line, 0);
    return brief_read(&meter, &detail, &cost, &line) ? exp2(-(double)cost / METER_BIT) : 0;
}

static double over_list(Pb__Detail__Kind kind, const char *before, const char *list,
                        const char *after)
{
    double sum = 0;
    for (struct slice rest = slice_of(list), entry; slice_split(&rest, ',', &entry);)
        sum += share(kind, "%s%.*s%s", before, (int)entry.len, entry.ptr, after);
    return sum;
}

/* Tries more digits, and more places for them, than are allowed. */
static double over_numbers(Pb__Detail__Kind kind, const char *before, int limit, const char *after)
{
    double sum = share(kind, "%s0%s", before, after);
    for (int digits = 1; digits < limit; digits++)
        for (int power = -9; digits % 10 != 0 && power <= 9; power++)
            sum += share(kind, "%s%.*f%s", before, power < 0 ? -power : 0, digits * pow(10, power),
                         after);
    return sum;
}

/* The parts of a value are priced apart, so the sum over all values is a product of sums. */
static void each_kind_is_a_code(void **state)
{
    (void)state;
    double counts = 0, starts = 0, lengths = 0, codes = 0;
    for (int count = 0; count < 120; count++)
        counts += over_list(KIND(COUNT), arena_printf(&arena, "%d ", count), brief_counted, "");
    for (int i = 0; i < 70 * 13 * 32; i++) {
        int year = 1997 + i / (13 * 32), month = i / 32 % 13, day = i % 32;
        starts += share(KIND(DATES), "%d-%02d-%02d", year, month, day);
        lengths += share(KIND(DATES), "2027-05-16 to %d-%02d-%02d", year, month, day);
    }
    for (int first = ' '; first <= '~'; first++)
        codes += share(KIND(CODE), "%c", first) + share(KIND(CODE), "A%cA", first) * 36 * 36;
    double kg = share(KIND(QUANTITY), "1 kg"), usd = share(KIND(MONEY), "price 1 USD");
    const double sums[] = {
        over_list(KIND(TASK), "", brief_tasks, ""),
        counts,
        starts * (1 + lengths / share(KIND(DATES), "2027-05-16")),
        codes * 6, /* two lengths of the twelve */
        over_numbers(KIND(QUANTITY), "", 10100, " kg") *
            over_list(KIND(QUANTITY), "1 ", brief_units, "") / kg *
            (1 + share(KIND(QUANTITY), "-1 kg") / kg),
        over_numbers(KIND(MONEY), "price ", 1000, " USD") *
            over_list(KIND(MONEY), "", brief_purposes, " 1 USD") / usd *
            over_list(KIND(MONEY), "price 1 ", brief_currencies, "") / usd *
            (1 + over_list(KIND(MONEY), "price 1 USD ", brief_periods, "") / usd),
    };
    for (size_t i = 0; i < COUNT(sums); i++)
        if (sums[i] < 0.7 || sums[i] > 1)
            fail_msg("sum %zu is %.9f\n", i, sums[i]);
}

static Pb__Draft brief_of(Pb__Detail *details, size_t count)
{
    Pb__Draft draft = PB__DRAFT__INIT;
    draft.request = "Find it";
    for (size_t i = 0; i < count; i++)
        ARENA_PUSH(&arena, draft.details, draft.n_details, &details[i]);
    return draft;
}

static bool prepared(const struct meter *with, Pb__Draft *draft)
{
    struct error err;
    const struct known none = { 0 };
    bool ok = release_prepare((struct prices){ with, &none }, draft, &arena, &err);
    assert_true(ok || err.code == ERR_POLICY);
    return ok;
}

/* With a list of eight words, every set of keywords can be tried. The sets of each size have a
 * share. */
static void sorting_earns_no_more_than_it_gives_up(void **state)
{
    (void)state;
    static const char *const words[] = { "a", "b", "c", "d", "e", "f", "g", "h" };
    struct slice list = slice_of("list\na 768\nb 768\nc 768\nd 768\ne 768\nf 768\ng 768\nh 768\n");
    struct buf index = { 0 };
    word_table_index(list, &index);
    const struct meter small = { .costs = { list, buf_slice(&index) } };
    double of_size[COUNT(words) + 1] = { 0 };
    for (unsigned set = 0; set < 256; set++) {
        Pb__Detail details[COUNT(words)];
        size_t count = 0;
        for (size_t i = 0; i < COUNT(words); i++)
            if (set >> i & 1)
                details[count++] = detail_of(KIND(KEYWORD), words[i]);
        Pb__Draft draft = brief_of(details, count);
        assert_true(prepared(&small, &draft));
        of_size[count] += exp2(-(double)draft.bits);
    }
    /* Two bits say that no word is known, one that some are spelled, and one ends each kind. */
    for (int count = 1; count <= 6; count++) {
        double allowed = exp2(-(3 + BRIEF_KINDS + count)) * pow(0.785 * 0.75, count);
        assert_true(of_size[count] <= allowed && of_size[count] > allowed / 32);
    }
    buf_free(&index);
}

static void any_other_spelling_is_refused(void **state)
{
    (void)state;
    static const struct {
        Pb__Detail__Kind kind;
        const char *right, *wrong;
    } cases[] = {
        { KIND(TASK), "plan a trip", "|plan a trip |Plan a trip|plan a" },
        { KIND(PLACE), "new york",
          "|New york|new  york|york |14 main|a b c d|a\nb|a\u200Bb|a,b|\xFF" },
        { KIND(COUNT), "2 adults", "02 adults|0 adults|100 adults|2adults|2 adults x|2 " },
        { KIND(MONEY), "price 180 USD",
          "price 185 USD|price 180.0 USD|price 0180 USD|price 180|180 USD|price 180 USD |price "
          "180. USD" },
        { KIND(DATES), "2027-05-06",
          "2027-5-6|2027-02-30| 2027-05-06|1999-05-06|2027-05-06 to 2027-05-06|2027-05-06 to "
          "|27-05-06" },
        { KIND(QUANTITY), "0.0005 mg",
          "0.00005 mg|.5 mg|0.50 mg|-0 mg|12345 mg|1000000000 mg|5 MG|5" },
        { KIND(CODE), "E-24", "|e24|E24-|-E24|E--24|E 24|1234567890123" },
        { KIND(KEYWORD), "b12", "12345|B12|a-b|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" },
        { KIND(NOTE), "Car: 2019 Subaru", "|two\nlines|a\u200Bb| car|car " },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_true(share(cases[i].kind, "%s", cases[i].right) > 0);
        for (struct slice rest = slice_of(cases[i].wrong), wrong;
             slice_split(&rest, '|', &wrong);) {
            Pb__Detail detail = detail_of(cases[i].kind, arena_text(&arena, wrong));
            Pb__Draft draft = brief_of(&detail, 1);
            if (prepared(&meter, &draft))
                fail_msg("accepted \"%s\"\n", detail.value);
        }
    }
    Pb__Detail twice[] = { detail_of(KIND(KEYWORD), "pump"), detail_of(KIND(KEYWORD), "pump") };
    Pb__Draft draft = brief_of(twice, 2);
    assert_false(prepared(&meter, &draft));
}

static void the_person_s_part_is_shown_and_costed_apart(void **state)
{
    (void)state;
    Pb__Detail details[] = { detail_of(KIND(KEYWORD), "pump"), detail_of(KIND(KEYWORD), "drain") };
    details[1].by_person = true;
    Pb__Draft before = brief_of(details, 1), after = brief_of(details, 2);
    after.text = "what the worker claimed";
    assert_true(prepared(&meter, &before));
    assert_true(prepared(&meter, &after));
    assert_string_equal(after.text, "Find it\nKeywords: pump\nKeywords: drain");
    assert_int_equal(after.n_lines, 3);
    for (size_t i = 0; i < after.n_lines; i++)
        assert_int_equal(after.lines[i]->by_person, i != 1);
    assert_int_equal(after.bits, before.bits);
    assert_true(after.person_bits > before.person_bits + 10);
    assert_int_equal(strlen(after.word_list), 64);
}

static void prose_is_checked_and_metered_as_it_stands(void **state)
{
    (void)state;
    Pb__Draft draft = PB__DRAFT__INIT;
    draft.level = PB__LEVEL__PROSE;
    draft.text = "Find a dentist\n\n- Near the park";
    assert_true(prepared(&meter, &draft));
    assert_int_equal(draft.n_lines, 3);
    assert_int_equal(draft.bits, meter_bits(meter_prose(&meter, slice_of(draft.text))));
    assert_int_equal(draft.person_bits, 0);
    draft.text = "Find a\u200B dentist";
    assert_false(prepared(&meter, &draft));
}

static void the_schema_and_the_instructions_name_every_kind(void **state)
{
    (void)state;
    json_t *schema = json_loads(release_brief_schema(&arena), 0, NULL);
    const char *instructions = release_instructions(PB__LEVEL__BRIEF, 160, &arena);
    const json_t *properties = json_object_get(schema, "properties");
    for (size_t kind = 0; kind < BRIEF_KINDS; kind++) {
        if (kind != KIND(NOTE)) /* the assistant adds those that there are */
            assert_non_null(json_object_get(properties, brief_kinds[kind].key));
        assert_non_null(strstr(instructions, brief_kinds[kind].key));
    }
    json_decref(schema);
}

int main(void)
{
    struct error err;
    if (!meter_open(&meter, TABLES, &err))
        return error_report(&err);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_is_a_code),
        cmocka_unit_test(sorting_earns_no_more_than_it_gives_up),
        cmocka_unit_test(any_other_spelling_is_refused),
        cmocka_unit_test(the_person_s_part_is_shown_and_costed_apart),
        cmocka_unit_test(prose_is_checked_and_metered_as_it_stands),
        cmocka_unit_test(the_schema_and_the_instructions_name_every_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
