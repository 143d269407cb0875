/* From the text of statements and a question to the result. */
#include "tests/unit/unit.h"

#include <string.h>

#include "agents/inside/compute/question.h"
#include "agents/inside/compute/rows.h"

#define FILES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define PLAIN "Date | Description | Amount\n"
#define VET "How much did we spend at the vet in 2025?"

/* `files` are names and texts in turn. The result must hold each line of `wanted`, or be absent if
 * that is NULL. */
static void expect(const char *const *files, const char *question, const char *wanted)
{
    struct arena arena = { 0 };
    struct ledger ledger = { 0 };
    for (; *files != NULL; files += 2)
        ledger_add(&ledger, files[0], files[1], &arena);
    struct asking asking = { .today = day_of(2026, 6, 17), .arena = &arena };
    struct query query = question_read(question, NULL, asking.today, &arena);
    assert_int_equal(query.topic, ROWS);
    struct computed computed = rows_answer(&asking, query, &ledger);
    const char *text = computed.count > 0 ? computed.items[0]->text : "(nothing)";
    struct slice rest = slice_of(wanted != NULL ? wanted : "(nothing)");
    struct slice line;
    while (slice_split(&rest, '\n', &line))
        if (memmem(text, strlen(text), line.ptr, line.len) == NULL)
            fail_msg("%s\ngave\n%s\nwithout\n%.*s\n", question, text, (int)line.len, line.ptr);
    buf_free(&ledger.caveats);
    arena_free(&arena);
}

static void every_layout_gives_the_same_total(void **state)
{
    static const char *const layouts[] = {
        PLAIN "13/02/2025 | OAK VETS | -1,200.10\n28/02/2025 | SALARY | 2000\n"
              "14/03/2025 | OAK VETS | -34.40\n14/03/2024 | OAK VETS | -9.00\n",
        "Konto: | DE12\nKontostand: | 1.000,00 EUR\n"
        "Buchungstag | Wertstellung | Empfänger | Kontonummer | Betrag | Saldo\n"
        "13.02.2025 | 02.01.2026 | Tierarztpraxis Ott | 123456789 | -1.200,10 | 5,00\n"
        "14.03.25 | 14.03.25 | Tierarztpraxis Ott | 123456789 | -34,4 | -29,40\n",
        "Date | Libellé | Débit | Crédit\n13/02/2025 | CB VETERINAIRE | -1 200,10\n"
        "28/02/2025 | VIR | | 2 000,00\n14/03/2025 | CB VETERINAIRE | -34,40\n",
        "Trans. Date | Merchant | Amount\n02/13/2025 | OAK VETS | 1,200.10\n"
        "02/20/2025 | PAYMENT THANK YOU | (900.00)\n03/14/2025 | OAK VETS | 34.40\n",
        "Date | Details | Amount | Type\n13 Feb 2025 | OAK VETS | 1200.10 | DR\n"
        "28 Feb 2025 | ACME | 2000.00 | CR\n14 Mar 2025 | OAK VETS | 34.40 | DR\n",
        PLAIN "2025-02-13 | OAK VETS | 1200.10\n2025-02-28 | REPAID | 50.00 CR\n"
              "2025-03-14 | OAK VETS | 34.40\n",
        "13/02/2025 | 20-11-05 | OAK VETS | 1200.10 | | 799.90\n"
        "28/02/2025 | 20-11-05 | ACME | | 100.00 | 899.90\n"
        "14/03/2025 | 20-11-05 | OAK VETS | 34.40 | | 865.50\n",
        "Data operacji | Opis | Kwota | Stan\n2025-02-13 | OAK VETS | -1200,10 | 799,90\n"
        "2025-03-14 | OAK VETS | -34,40 | 765,50\n",
        "# Sheet: Feb\n\nOur costs\nWhen | What | Cost\n2025-02-13 | Vet | 1200.1\nTotal vet | | "
        "1200.1\n"
        "\n# Sheet: Mar\n\nWhen | What | Cost\n2025-03-14 | Vet | 34.4\n",
        PLAIN "13/02/2025 | OAK VETS | -1200.10\n" PLAIN "14/03/2025 | OAK VETS | -34.40\n",
    };
    for (size_t i = 0; i < COUNT(layouts); i++)
        expect(FILES("a.csv", layouts[i]), VET, "in 2025: 1,234.50 (2 rows of");
    (void)state;
}

static void balances_and_totals_are_not_summed(void **state)
{
    const char *text = "Date | Description | Paid out | Paid in | Balance\n"
                       "01/03/2025 | Opening balance | | 500.00 | 500.00\n"
                       "13/03/2025 | TOTAL | 40.00 | | 460.00\n"
                       "14/03/2025 | NEW BALANCE | 60.00 | | 400.00\n"
                       "31/03/2025 | Total | 100.00\n"
                       "| | 100.00\n";
    expect(FILES("a.csv", text), "How much did we spend in March?", ": 100.00 (2 rows");
    expect(FILES("a.csv", text), "How much did we receive in March?", "No rows were counted");
    expect(FILES("a.csv",
                 "Date | Description | Reference | Balance\n13/03/2025 | OAK VETS | 1234 | 5.00\n"),
           VET, "No rows were counted\nleaving out 1 row");
    (void)state;
}

#define BALANCED "Date | Description | Amount | Balance\n"
#define SPENT "How much did we spend in March?"

static void a_balance_tells_the_direction(void **state)
{
    static const char *const layouts[] = {
        BALANCED "2026-03-01 | Opening balance | | 10.00\n2026-03-02 | OAK | 30.00 | -20.00\n"
                 "2026-03-03 | TOM | 250.00 | 230.00\n2026-03-04 | ELM | 5.00 | 225.00\n",
        /* Newest first, and overdrawn. */
        BALANCED "2026-03-04 | ELM | 5.00 | 225.00\n2026-03-03 | TOM | 250.00 | 230.00\n"
                 "2026-03-02 | OAK | 30.00 | 20.00 DR\n2026-02-02 | ASH | 1.00 | 10.00\n",
        /* One balance a day, under headings that are not known. */
        "Pvm | Saaja | Euroa | Tila\n2026-02-01 | ASH | 1,00 | 11,00\n2026-02-02 | ASH | 1,00 | "
        "10,00\n"
        "2026-03-02 | OAK | 30,00\n2026-03-02 | TOM | 250,00\n2026-03-02 | ELM | 5,00 | 225,00\n",
        /* A card, whose balance is a debt. */
        BALANCED "2026-02-02 | ASH | 1.00 | 300.00\n2026-03-02 | OAK | 30.00 | 330.00\n"
                 "2026-03-03 | THANK YOU | 250.00 | 80.00\n2026-03-04 | ELM | 5.00 | 85.00\n",
    };
    for (size_t i = 0; i < COUNT(layouts); i++) {
        expect(FILES("a.csv", layouts[i]), SPENT, ": 35.00 (2 rows\nthe balance were taken");
        expect(FILES("a.csv", layouts[i]), "How much did we receive in March?", ": 250.00 (1 row");
    }
    expect(FILES("a.csv",
                 BALANCED "2026-03-02 | OAK | 30.00 | 70.00\n2026-03-03 | ELM | 5.00 | 65.00\n"),
           SPENT,
           ": 35.00 (2 rows\nFor 1 row, it is not known\nmoney out, in a.csv: 2026-03-02 | OAK");
    expect(FILES("a.csv",
                 BALANCED "2026-03-02 | OAK | 30.00 | 1.00\n2026-03-03 | TOM | 5.00 | 9.00\n"),
           SPENT, "For 2 rows, it is not known");
    (void)state;
}

static void other_tables_are_named_but_do_not_widen_the_dates(void **state)
{
    const char *bank = PLAIN "2026-03-02 | OAK | -30.00\n2026-03-30 | ELM | -5.00\n";
    const char *car = "Date | Item | Cost\n2009-03-04 | MOT | 54.85\n";
    const char *unknown = "Pvm | Saaja | Yksi | Kaksi\n2026-03-05 | K | 1,00 | 7,50\n";
    expect(FILES("a.csv", bank, "car.csv", car, "b.csv", unknown), SPENT,
           ": 35.00 (2 rows\nThe files have rows from 2 \nb.csv is not counted");
    (void)state;
}

static void what_is_not_counted_is_said(void **state)
{
    const char *text = "Date | Description | Amount | Currency | State\n"
                       "13/02/2025 | OAK VETS | -50.00 | GBP | done\n"
                       "14/02/2025 | OAK VETS | 10.00 | GBP | done\n"
                       "15/02/2025 | OAK VETS | -7.00 | EUR | done\n"
                       "16/02/2025 | OAK VETS | -99.00 | GBP | DECLINED\n"
                       "17/02/2025 | OAK VETS | #REF! | GBP | done\n"
                       "soon | OAK VETS | -1.00 | GBP | done\n"
                       "18/02/2025 | OAK | VETS | -3.00 | GBP | done\n";
    expect(FILES("a.csv", text), VET,
           ": £40.00 and €7.00 (3 rows of a.csv), leaving out 3 rows\n1 row marked as declined\n"
           "after 1 refund of £10.00; before that, £50.00\nnot the whole period\n#REF!");
    (void)state;
}

static void only_a_refund_is_taken_off(void **state)
{
    const char *text =
        PLAIN "2025-03-01 | CASH MACHINE | -50.00\n2025-03-02 | CASH DEPOSIT | 20.00\n"
              "2025-03-03 | CASH MACHINE | -5.00\n";
    expect(FILES("a.csv", text), "How much cash did we take out?",
           ": 55.00 (\n1 row of money coming in");
    (void)state;
}

static void a_guess_at_the_notation_is_said(void **state)
{
    const char *either = PLAIN "03/04/2025 | OAK VETS | -1.234\n";
    expect(FILES("a.csv", either), VET,
           "1,234.00\n2025-04-03\nthe day was taken to come first\ntaken to mark thousands");
    expect(FILES("a.csv", PLAIN "03/04/2025 | OAK VETS | -1.234\n03/25/2025 | X | -0.50\n"), VET,
           ": 1.234 (\n2025-03-04");
    expect(FILES("a.csv",
                 PLAIN "03/04/2025 | OAK VETS | -1\n03/25/2025 | X | -1\n25/03/2025 | X | -1\n"),
           VET, "leaving out 1 row");
    (void)state;
}

static void overlapping_exports_count_once(void **state)
{
    const char *early = PLAIN "13/01/2025 | OAK VETS | -1.00\n13/02/2025 | OAK VETS | -2.00\n"
                              "13/02/2025 | OAK VETS | -2.00\n";
    const char *late = PLAIN "13/02/2025 | OAK VETS | -2.00\n13/02/2025 | OAK VETS | -2.00\n"
                             "13/03/2025 | OAK VETS | -4.00\n";
    expect(FILES("a.csv", early, "b.csv", late, "copy.csv", late), VET,
           ": 9.00 (4 rows\n(5 left out)");
    const char *his =
        PLAIN "13/01/2025 | A | -7.00\n14/01/2025 | OAK VETS | -2.00\n20/01/2025 | B | -8.00\n";
    const char *hers =
        PLAIN "13/01/2025 | C | -5.00\n14/01/2025 | OAK VETS | -2.00\n20/01/2025 | D | -6.00\n";
    expect(FILES("his.csv", his, "hers.csv", hers), VET, ": 4.00 (2 rows\ndifferent accounts");
    (void)state;
}

static void a_budget_is_not_added_to_a_statement(void **state)
{
    const char *statement = PLAIN "13/02/2025 | OAK VETS | -2.00\n14/02/2025 | X | -1\n";
    expect(FILES("a.csv", statement, "budget.csv", "Month | Item | Amount\n2025-02 | Vet | 100\n"),
           VET, ": 2.00 (1 row\nbudget.csv was left out");
    (void)state;
}

static void a_missing_month_is_said(void **state)
{
    struct buf text = { 0 };
    buf_puts(&text, PLAIN);
    for (int row = 0; row < 20; row++)
        buf_printf(&text, "2025-%02d-%02d | OAK VETS | -1.00\n", row < 10 ? 1 : 3, row + 1);
    expect(FILES("a.csv", buf_text(&text)), VET, "no row of any kind for February 2025");
    buf_free(&text);
    (void)state;
}

static const char shops[] = PLAIN "2025-03-01 | TESCO STORES 2041 | -10.00\n"
                                  "2025-03-02 | TESCO PETROL | -40.00\n"
                                  "2025-03-03 | SHELL 77 | -30.01\n"
                                  "2025-04-04 | CARD PAYMENT TO MUELLER | -5.00\n"
                                  "2025-04-05 | APPLE | -1.00\n"
                                  "2025-04-06 | APPLEGREEN | -2.00\n"
                                  "2025-04-28 | ACME SALARY | 900.00\n";

static void words_choose_the_rows(void **state)
{
    static const char *const cases[][2] = {
        { "What did we spend on fuel?", "(SHELL and TESCO PETROL)\n: 70.01 (" },
        { "What did we spend on groceries?", "to TESCO STORES\n: 10.00 (" },
        { "What did we spend on Tesco petrol?", ": 40.00 (" },
        { "What did we spend at Tesco's and Müller?", ": 55.00 (" },
        { "What did we spend at Apple?", ": 1.00 (\nthough the name is similar: APPLEGREEN" },
        { "What did we spend in March except fuel?", "in March 2025: 10.00 (" },
        { "How much did Acme pay Sam in 2025?", "received from ACME SALARY in 2025: 900.00" },
        { "What did we spend on fuel in April?", "No rows were counted\nin April 2025" },
        { "What did we spend on fuel last summer?", "No total was worked out" },
        { "What did we spend on skiing?", NULL },
        { "What did we spend at the Apple store?", ": 1.00 (" },
        { "What did we spend on fuel at Applegreen?", ": 2.00 (\n\"fuel\", so it was passed over" },
        { "How much did Acme spend on fuel?", ": 70.01 (\n\"Acme\", so it was passed over" },
        { "How much did we pay for the sofa?", NULL },
        { "What was our average spend on fuel?", ": 35.01 (" },
        { "What do we spend a month?", ": 44.01 a month, from 88.01 over 2 months" },
        { "What was the biggest payment in 2025?", ": 40.00, TESCO PETROL, on 2 March 2025" },
        { "What was the smallest payment in 2025?", ": 1.00, APPLE, on 5 April 2025" },
        { "Which month did we spend the most in 2025?", "March 2025: 80.01" },
        { "How many payments over £10 in 2025?", ": 2, which come to 70.01" },
        { "List payments between 2 and 10 pounds", ": 3, which come to 17.00" },
        { "When did we last pay Tesco?", "on 2 March 2025" },
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect(FILES("a.csv", shops), cases[i][0], cases[i][1]);
    (void)state;
}

static void a_column_or_a_file_can_be_named(void **state)
{
    const char *const *files = FILES(
        "a.csv", shops, "/home/card.csv", PLAIN "2025-03-09 | ESSO | -3.00\n", "trips.csv",
        "Date | To | Miles\n2025-03-01 | Leeds | 120\n2025-03-05 | York | 21.5\n", "wedding.csv",
        "Item | Estimate | Cost\nVenue | 3000 | 3200\nCake | 200 | 180.50\nTotal | 3200 | "
        "3380.50\n");
    expect(files, "How many miles did I drive in March?",
           "Total of \"Miles\" in March 2025: 141.5");
    expect(files, "What did the wedding cost in total?", ": 3,380.50 (2 rows");
    expect(files, "What did we spend on fuel on the credit card?", ": 3.00 (1 row of card.csv");
    expect(files, "How much did we spend in March?", ": 83.01 (4 rows");
    expect(files, "How many children did she have?", NULL);
    (void)state;
}

static void many_rows_add_up_exactly(void **state)
{
    struct buf text = { 0 };
    buf_puts(&text, PLAIN);
    for (int row = 0; row < 20000; row++)
        buf_printf(&text, "%02d/%02d/2025 | OAK VETS | -0.10\n", row % 28 + 1, row % 12 + 1);
    expect(FILES("a.csv", buf_text(&text)), VET,
           ": 2,000.00 (20000 rows\n(19900 more were counted");
    buf_truncate(&text, strlen(PLAIN));
    for (int row = 0; row < 20; row++)
        buf_puts(&text, "2025-01-01 | OAK VETS | -999,999,999,999.00\n");
    expect(FILES("a.csv", buf_text(&text)), VET, "No total: the amounts are too large");
    buf_free(&text);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gives_the_same_total),
        cmocka_unit_test(balances_and_totals_are_not_summed),
        cmocka_unit_test(a_balance_tells_the_direction),
        cmocka_unit_test(other_tables_are_named_but_do_not_widen_the_dates),
        cmocka_unit_test(what_is_not_counted_is_said),
        cmocka_unit_test(only_a_refund_is_taken_off),
        cmocka_unit_test(a_guess_at_the_notation_is_said),
        cmocka_unit_test(overlapping_exports_count_once),
        cmocka_unit_test(a_budget_is_not_added_to_a_statement),
        cmocka_unit_test(a_missing_month_is_said),
        cmocka_unit_test(words_choose_the_rows),
        cmocka_unit_test(a_column_or_a_file_can_be_named),
        cmocka_unit_test(many_rows_add_up_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
