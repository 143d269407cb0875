/* Amounts, dates, periods and questions, as people and banks write them. */
#include "tests/unit/unit.h"

#include <string.h>

#include "agents/inside/compute/dates.h"
#include "agents/inside/compute/question.h"
#include "agents/inside/compute/subject.h"

#define TODAY day_of(2026, 6, 17) /* a Wednesday */

static void expect(const char *input, const char *got, const char *wanted)
{
    if (strcmp(got, wanted) != 0)
        fail_msg("%s\n  gave   %s\n  wanted %s\n", input, got, wanted);
}

static void amounts_are_read_or_refused(void **state)
{
    static const char *const cases[][2] = {
        { "1,234.56", "1,234.56" },
        { "1.234,56", "1,234.56" },
        { "1 234,56", "1,234.56" },
        { "1\u202F234,56 €", "€1,234.56" },
        { "CHF 1'234.50", "CHF 1,234.50" },
        { "(12.00)", "-12.00" },
        { "12.00-", "-12.00" },
        { "−12,5", "-12.50" },
        { "-£3.10", "-£3.10" },
        { "£-3.10", "-£3.10" },
        { "+.50", "0.50" },
        { "12,-", "12.00" },
        { "1,23,456.70", "123,456.70" },
        { "0.125", "0.125" },
        { "1.234.567", "1,234,567.00" },
        { "12.00 CR", "12.00" },
        { "33.3333333333333", "33.333333" },
        { "5 USD", "$5.00" },
        { "", "" },
        { "n/a", "" },
        { "12%", "" },
        { "1,2,3", "" },
        { "12 34", "" },
        { "3 h", "" },
        { "1.234.56", "" },
        { "2025-03-14", "" },
        { "1e3", "" },
        { "9999999999999", "" },
    };
    struct arena arena = { 0 };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct amount amount;
        const char *got = "";
        if (amount_parse(slice_of(cases[i][0]), &amount))
            got = amount_text(amount.value, 2, amount.currency, &arena);
        expect(cases[i][0], got, cases[i][1]);
    }
    arena_free(&arena);
    (void)state;
}

static void a_written_amount_reads_back(void **state)
{
    struct arena arena = { 0 };
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        int64_t cents = (int64_t)(random_next(&seed) >> (20 + i % 40)) - 500;
        int64_t value = cents * (AMOUNT_ONE / 100);
        struct amount amount;
        assert_true(amount_parse(slice_of(amount_text(value, 2, "£", &arena)), &amount));
        assert_int_equal(amount.value, value);
    }
    arena_free(&arena);
    (void)state;
}

static void dates_are_read_or_refused(void **state)
{
    static const char *const cases[][2] = {
        { "2025-03-14", "2025-03-14" },
        { "2025-03-14T23:10:00Z", "2025-03-14" },
        { "14/03/25", "2025-03-14" },
        { "14.3.2025 10:00", "2025-03-14" },
        { "14-Mar-25", "2025-03-14" },
        { "Fri, March 14th, 2025", "2025-03-14" },
        { "14. März 2025", "2025-03-14" },
        { "1er févr. 2025", "2025-02-01" },
        { "20250314", "2025-03-14" },
        { "2025年3月14日", "2025-03-14" },
        { "March 2025", "2025-03-01" },
        { "29/02/2024", "2024-02-29" },
        { "29/02/2025", "" },
        { "14 March", "" },
        { "1,012.50", "" },
        { "2025.03", "" },
        { "MAY LTD 2025", "" },
        { "12.50", "" },
    };
    struct arena arena = { 0 };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct written_date date;
        const char *got = "";
        if (date_parse(slice_of(cases[i][0]), &date))
            got = day_iso_text(date.days[DAY_FIRST], &arena);
        expect(cases[i][0], got, cases[i][1]);
    }
    arena_free(&arena);
    (void)state;
}

static const char *days_of(struct periods periods, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < periods.count; i++)
        buf_printf(&text, "%s%s %s", i > 0 ? ", " : "", day_iso_text(periods.items[i].first, arena),
                   day_iso_text(periods.items[i].last, arena));
    const char *days = arena_take(arena, &text);
    return periods.unclear ? "unclear" : days;
}

static void check_periods(const char *const cases[][2], size_t count, bool forward)
{
    struct arena arena = { 0 };
    for (size_t i = 0; i < count; i++) {
        struct viewpoint view = { TODAY, forward, 0 };
        struct periods periods = periods_take(wording_of(cases[i][0], &arena), view);
        expect(cases[i][0], days_of(periods, &arena), cases[i][1]);
    }
    arena_free(&arena);
}

static void periods_that_are_past(void **state)
{
    static const char *const cases[][2] = {
        { "in March", "2026-03-01 2026-03-31" },
        { "in September", "2025-09-01 2025-09-30" },
        { "last June", "2025-06-01 2025-06-30" },
        { "in February of 2024", "2024-02-01 2024-02-29" },
        { "in March last year", "2025-03-01 2025-03-31" },
        { "over the whole of 2025", "2025-01-01 2025-12-31" },
        { "last week", "2026-06-08 2026-06-14" },
        { "last month", "2026-05-01 2026-05-31" },
        { "the year before last", "2024-01-01 2024-12-31" },
        { "in the last 3 months", "2026-03-18 2026-06-17" },
        { "the past year", "2025-06-18 2026-06-17" },
        { "two weeks ago", "2026-06-01 2026-06-07" },
        { "on Friday", "2026-06-12 2026-06-12" },
        { "at the weekend", "2026-06-13 2026-06-14" },
        { "from November to February 2025", "2024-11-01 2025-02-28" },
        { "Jan-Mar 2025", "2025-01-01 2025-03-31" },
        { "between 3 March and 9 April 2025", "2025-03-03 2025-04-09" },
        { "between the 3rd and the 9th of March", "2026-03-03 2026-03-09" },
        { "from 01/02/2025 to 2025-03-15", "2025-02-01 2025-03-15" },
        { "on March 3, 2025", "2025-03-03 2025-03-03" },
        { "since April", "2026-04-01 2026-06-17" },
        { "since the start of the year", "2026-01-01 2026-06-17" },
        { "in Q4 2025", "2025-10-01 2025-12-31" },
        { "last quarter", "2026-01-01 2026-03-31" },
        { "in the last quarter of 2025", "2025-10-01 2025-12-31" },
        { "in the last three months of 2025", "2025-10-01 2025-12-31" },
        { "the second half of last year", "2025-07-01 2025-12-31" },
        { "in March and May 2025", "2025-03-01 2025-03-31, 2025-05-01 2025-05-31" },
        { "im März 2025", "2025-03-01 2025-03-31" },
        { "in den letzten drei Monaten", "2026-03-18 2026-06-17" },
        { "vom 3. März bis zum 9. April 2025", "2025-03-03 2025-04-09" },
        { "l'année dernière", "2025-01-01 2025-12-31" },
        { "les 3 derniers mois", "2026-03-18 2026-06-17" },
        { "el mes pasado", "2026-05-01 2026-05-31" },
        { "el primer trimestre de 2025", "2025-01-01 2025-03-31" },
        { "may I ask", "" },
        { "last summer", "unclear" },
        { "in 2025/26", "unclear" },
        { "the first week of March", "unclear" },
        { "the last week of March", "unclear" },
        { "on 31 February", "unclear" },
        { "on Saturdays in March", "unclear" },
    };
    check_periods(cases, COUNT(cases), false);
    (void)state;
}

static void periods_that_are_coming(void **state)
{
    static const char *const cases[][2] = {
        { "in March", "2027-03-01 2027-03-31" },
        { "this week", "2026-06-15 2026-06-21" },
        { "next weekend", "2026-06-27 2026-06-28" },
        { "on Friday", "2026-06-19 2026-06-19" },
        { "on Monday", "2026-06-22 2026-06-22" },
        { "next Wednesday", "2026-06-24 2026-06-24" },
        { "Friday next week", "2026-06-26 2026-06-26" },
        { "Saturday 4 July", "2026-07-04 2026-07-04" },
        { "on the 20th", "2026-06-20 2026-06-20" },
        { "the day after tomorrow", "2026-06-19 2026-06-19" },
        { "the next two weeks", "2026-06-17 2026-07-01" },
        { "übermorgen", "2026-06-19 2026-06-19" },
        { "la semaine prochaine", "2026-06-22 2026-06-28" },
        { "este fin de semana", "2026-06-20 2026-06-21" },
        { "el viernes por la mañana", "2026-06-19 2026-06-19" },
    };
    check_periods(cases, COUNT(cases), true);
    (void)state;
}

/* The topic, "?" if it is tentative, the operation, the subject and the days. */
static const char *query_text(const struct query *query, struct arena *arena)
{
    static const char *const topics[] = { "", "rows", "events", "mail" };
    static const char *const operations[] = { "sum",     "count", "average", "smallest",
                                              "largest", "list",  "latest",  "next" };
    if (query->topic == NO_TOPIC)
        return "";
    return arena_printf(arena, "%s%s %s [%s] %.10s", topics[query->topic],
                        query->tentative ? "?" : "", operations[query->operation],
                        subject_text(query, false, arena), days_of(query->periods, arena));
}

static void questions_that_want_arithmetic(void **state)
{
    static const char *const cases[][2] = {
        { "How much did we spend at the vet in 2025?", "rows sum [vet] 2025-01-01" },
        { "Can you tot up our Aldi and Lidl shopping for May?",
          "rows sum [Aldi and Lidl] 2026-05-01" },
        { "What did the gym cost us last year?", "rows sum [gym] 2025-01-01" },
        { "What did Oak Leisure take from us in 2025?", "rows? sum [Oak Leisure] 2025-01-01" },
        { "What did we spend at Spring Lane Garage in May?",
          "rows sum [Spring Lane Garage] 2026-05-01" },
        { "How much did we have to pay March Vets in 2025?", "rows sum [March Vets] 2025-01-01" },
        { "What did we spend up to 15/03/2025?", "rows sum [] 1900-01-01" },
        { "How much did we spend at Next?", "rows sum [Next] " },
        { "How much have we paid Pawsure so far?", "rows? sum [Pawsure] " },
        { "How many times did we eat out in March?", "rows? count [eat out] 2026-03-01" },
        { "What was our biggest payment last month?", "rows largest [] 2026-05-01" },
        { "What do we spend a month on groceries?", "rows average [groceries] " },
        { "When did we last pay the plumber?", "rows? latest [plumber] " },
        { "Wie viel haben wir 2025 beim Tierarzt ausgegeben?", "rows sum [Tierarzt] 2025-01-01" },
        { "Combien avons-nous dépensé chez Auchan en mars ?", "rows sum [Auchan] 2026-03-01" },
        { "¿Cuánto gastamos en gasolina el año pasado?", "rows sum [gasolina] 2025-01-01" },
        { "What's on this week?", "events list [] 2026-06-15" },
        { "Am I free on Friday?", "events list [] 2026-06-19" },
        { "What have we got on in September?", "events list [] 2026-09-01" },
        { "What was on in September?", "events list [] 2025-09-01" },
        { "When is the next dentist appointment?", "events? next [dentist] " },
        { "Was steht im September an?", "events list [] 2026-09-01" },
        { "What mail came this week?", "mail list [] 2026-06-15" },
        { "How many emails from the school in March?", "mail list [school] 2026-03-01" },
    };
    struct arena arena = { 0 };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct query query = question_read(cases[i][0], NULL, TODAY, &arena);
        expect(cases[i][0], query_text(&query, &arena), cases[i][1]);
    }
    arena_free(&arena);
    (void)state;
}

static void questions_that_a_document_answers(void **state)
{
    static const char *const questions[] = {
        "How much was the gas bill for February 2025?",
        "What do we pay a month for broadband?",
        "How much holiday do I get?",
        "How much was the gas in February 2025?",
        "What do we pay in council tax this year?",
        "How much can I spend on the card?",
        "What is the total on the garage invoice?",
        "How often should we descale the kettle?",
        "What did the email in March say about the rent?",
        "When is the swimming lesson?",
        "When is the last day of term?",
        "What happened in 1989?",
        "Wie hoch war die Stromrechnung im Februar?",
        "Quel est le montant de la facture de mars ?",
        "明日の天気は?",
        "",
    };
    struct arena arena = { 0 };
    for (size_t i = 0; i < COUNT(questions); i++) {
        struct query query = question_read(questions[i], NULL, TODAY, &arena);
        expect(questions[i], query_text(&query, &arena), "");
    }
    arena_free(&arena);
    (void)state;
}

static void a_follow_up_takes_the_rest_from_before(void **state)
{
    static const char *const talk[][2] = {
        { "What did we spend at Aldi in March 2024?", "rows sum [Aldi] 2024-03-01" },
        { "and in April?", "rows sum [Aldi] 2024-04-01" },
        { "What about fuel?", "rows sum [fuel] 2024-04-01" },
        { "And the biggest?", "rows largest [fuel] 2024-04-01" },
        { "And who is our dentist?", "" },
        { "and in May?", "" },
        { "What's on tomorrow?", "events list [] 2026-06-18" },
        { "And Monday?", "events list [] 2026-06-22" },
        { "Thanks", "" },
    };
    struct arena arena = { 0 };
    struct query query = { 0 };
    for (size_t i = 0; i < COUNT(talk); i++) {
        struct query earlier = query;
        query = question_read(talk[i][0], &earlier, TODAY, &arena);
        expect(talk[i][0], query_text(&query, &arena), talk[i][1]);
    }
    arena_free(&arena);
    (void)state;
}

/* The sanitizers judge this one too. */
static void any_jumble_of_words_gives_ordered_periods(void **state)
{
    static const char *const words[] = {
        "spent ", "between ", "and ",   "to ",     "since ", "last ",   "next ", "March ",
        "29 ",    "Feb ",     "2024 ",  "400 ",    "years ", "week ",   "Q1 ",   "over ",
        "£5 ",    "1/2/",     "-",      "Friday ", "of ",    "except ", "at ",   "Total ",
        "the ",   "before ",  "first ", "half ",   "ago ",   "é",       ", ",    "3rd ",
    };
    uint64_t seed = 2;
    for (int i = 0; i < 1500; i++) {
        struct arena arena = { 0 };
        struct buf text = { 0 };
        for (uint64_t count = random_next(&seed) % 10; count > 0; count--)
            buf_puts(&text, words[random_next(&seed) % COUNT(words)]);
        struct query query = question_read(arena_take(&arena, &text), NULL, TODAY, &arena);
        for (size_t j = 0; j < query.periods.count; j++)
            assert_true(query.periods.items[j].first <= query.periods.items[j].last);
        arena_free(&arena);
    }
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_are_read_or_refused),
        cmocka_unit_test(a_written_amount_reads_back),
        cmocka_unit_test(dates_are_read_or_refused),
        cmocka_unit_test(periods_that_are_past),
        cmocka_unit_test(periods_that_are_coming),
        cmocka_unit_test(questions_that_want_arithmetic),
        cmocka_unit_test(questions_that_a_document_answers),
        cmocka_unit_test(a_follow_up_takes_the_rest_from_before),
        cmocka_unit_test(any_jumble_of_words_gives_ordered_periods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
