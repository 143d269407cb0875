#include "agents/inside/compute/rows.h"

#include "agents/inside/compute/coverage.h"
#include "agents/inside/compute/result.h"
#include "agents/inside/compute/tally.h"

enum { YEARS_BACK_MAX = 30 };

static bool has_subject(const struct query *query)
{
    for (size_t i = 0; i < query->term_count; i++)
        if (!query->terms[i].excluded)
            return true;
    return false;
}

/* In "How many miles did I drive?" the column is the subject, and no row says "drive". */
static void drop_idle_words(struct query *query, struct ledger *ledger, struct arena *arena)
{
    struct buf ignored = { 0 };
    enum certainty certainty = subject_choose(query, ledger->items, &ignored, arena);
    buf_free(&ignored);
    if (certainty != NOT_FOUND)
        return;
    buf_printf(&ledger->caveats, "No row has the words \"%s\", so all rows were counted.\n",
               subject_text(query, false, arena));
    for (size_t i = query->term_count; i-- > 0;)
        if (!query->terms[i].excluded)
            subject_drop(query, i);
}

static bool choose_rows(const struct asking *asking, struct query *query, struct ledger *ledger)
{
    ledger_narrow(ledger, query, asking->arena);
    if (ledger->measure != NULL || ledger->whole != NULL)
        drop_idle_words(query, ledger, asking->arena);
    else if (query->tentative && !has_subject(query))
        return false;
    return choose_items(asking, query, ledger->items, "payee", &ledger->caveats);
}

/* Where the statements end last winter, "in March" is the latest March that they have. */
static void step_back_to_the_files(const struct ledger *ledger, struct periods *periods)
{
    struct period all = coverage_of(ledger, *periods);
    if (!periods->year_guessed || all.first == NO_DAY)
        return;
    for (int years = 0; years < YEARS_BACK_MAX && periods->items[0].first > all.last; years++)
        for (size_t i = 0; i < periods->count; i++)
            periods->items[i] = period_plus_years(periods->items[i], -1);
}

static void decline_unclear_period(const struct ledger *ledger, struct computed *computed,
                                   struct arena *arena)
{
    struct report report = { 0 };
    buf_puts(&report.sentence,
             "No total was worked out, because the period is not clear. Ask again "
             "with its dates, as in \"from 6 April to 5 July\".");
    report_finish(&report, ledger->tables[0]->path, "No rows were counted", computed, arena);
}

struct computed rows_answer(const struct asking *asking, struct query query, struct ledger *ledger)
{
    struct computed computed = { 0 };
    struct arena *arena = asking->arena;
    if (query.tentative && query.periods.unclear)
        return computed;
    ledger_read(ledger, &query, arena);
    if (ledger->count == 0 || (query.needs_column && ledger->measure == NULL))
        return computed;
    if (!choose_rows(asking, &query, ledger))
        return computed;
    if (query.periods.unclear) {
        decline_unclear_period(ledger, &computed, arena);
        return computed;
    }
    step_back_to_the_files(ledger, &query.periods);
    struct periods periods = query.periods;
    if (periods.count < 2 || !query.compares)
        tally(ledger, &query, &computed, arena);
    for (size_t i = 0; i < periods.count && periods.count > 1; i++) {
        query.periods = (struct periods){ .items = { periods.items[i] }, .count = 1 };
        tally(ledger, &query, &computed, arena);
    }
    return computed;
}
