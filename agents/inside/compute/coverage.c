#include "agents/inside/compute/coverage.h"

#include <stdlib.h>

enum { TABLES_DESCRIBED = 3, MONTHS_NAMED = 3, DAYS_OF_SLACK = 14, ROWS_A_MONTH_MIN = 4 };

static bool asked_about(struct periods periods, struct period days)
{
    for (size_t i = 0; i < periods.count; i++)
        if (periods.items[i].first <= days.last && days.first <= periods.items[i].last)
            return true;
    return periods.count == 0;
}

/* It gave rows, or could have. Where no table gave any, all that have a chosen row count. */
static bool is_behind_result(const struct ledger *ledger, const struct table *table,
                             struct periods periods)
{
    if (table->gave_rows)
        return true;
    if (!table_has_chosen(table))
        return false;
    if (periods.count > 0 && asked_about(periods, table->covers))
        return true;
    for (size_t i = 0; i < ledger->count; i++)
        if (ledger->tables[i]->gave_rows)
            return false;
    return true;
}

/* A month's statement with no row for the payee still shows that nothing was paid that month. The
 * caller frees the flags, of which there is one for each table. */
static bool *tables_in_play(const struct ledger *ledger, struct periods periods)
{
    bool *in_play = xcalloc(ledger->count + 1, sizeof *in_play);
    for (size_t i = 0; i < ledger->count; i++) {
        if (!is_behind_result(ledger, ledger->tables[i], periods))
            continue;
        in_play[i] = true;
        struct period covers = ledger->tables[i]->covers;
        for (size_t j = 0; j < ledger->count; j++) {
            const struct table *other = ledger->tables[j];
            /* One for the same days is of another account. */
            bool same_days = other->covers.first < covers.last && covers.first < other->covers.last;
            if (!same_days && slice_equal(other->grid->headings, ledger->tables[i]->grid->headings))
                in_play[j] = true;
        }
    }
    return in_play;
}

struct period coverage_of(const struct ledger *ledger, struct periods periods)
{
    bool *in_play = tables_in_play(ledger, periods);
    struct period all = { NO_DAY, NO_DAY };
    for (size_t i = 0; i < ledger->count; i++) {
        struct period covers = ledger->tables[i]->covers;
        if (!in_play[i] || covers.first == NO_DAY)
            continue;
        if (all.first == NO_DAY || covers.first < all.first)
            all.first = covers.first;
        if (covers.last > all.last)
            all.last = covers.last;
    }
    free(in_play);
    return all;
}

/* A busy account with no row at all in some month lacks that month's statement. */
static void describe_gaps(const struct ledger *ledger, struct period all, struct periods periods,
                          struct buf *caveats, struct arena *arena)
{
    int first = month_number(all.first);
    size_t months = (size_t)(month_number(all.last) - first) + 1;
    bool *in_play = tables_in_play(ledger, periods);
    bool *seen = xcalloc(months, sizeof *seen);
    size_t rows = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        for (size_t j = 0; in_play[i] && j < ledger->tables[i]->count; j++) {
            int day = ledger->tables[i]->entries[j].day;
            if (day != NO_DAY)
                seen[month_number(day) - first] = true;
            rows++;
        }
    }
    size_t missing = 0;
    for (size_t i = 0; i < months && rows >= months * ROWS_A_MONTH_MIN; i++) {
        struct period month = period_of_months(0, first + (int)i + 1, 1);
        if (seen[i] || !asked_about(periods, month))
            continue;
        if (missing < MONTHS_NAMED)
            buf_printf(caveats, "%s%s", missing == 0 ? "There is no row of any kind for " : ", ",
                       month_text(month.first, arena));
        missing++;
    }
    if (missing > 0)
        buf_printf(caveats, "%s, so a statement may be missing.\n",
                   missing > MONTHS_NAMED ? " and other months" : "");
    free(seen);
    free(in_play);
}

/* It has dates and sums of money, but which column holds the payments could not be told. */
static bool is_not_understood(const struct table *table)
{
    const struct layout *layout = &table->layout;
    if (!table->is_money || layout->amount != NO_COLUMN || layout->paid_in != NO_COLUMN)
        return false;
    for (int i = 0; i < layout->count; i++)
        if (layout->columns[i].role == ROLE_UNKNOWN && layout->columns[i].with_cents > 0)
            return true;
    return false;
}

static void describe_not_understood(const struct ledger *ledger, struct buf *caveats)
{
    size_t count = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        if (!is_not_understood(ledger->tables[i]))
            continue;
        count++;
        if (count <= TABLES_DESCRIBED)
            buf_printf(caveats, "%s is not counted: its headings were not understood.\n",
                       ledger->tables[i]->name);
    }
    if (count > TABLES_DESCRIBED)
        buf_printf(caveats, "Nor are %zu more such tables.\n", count - TABLES_DESCRIBED);
}

void coverage_describe(const struct ledger *ledger, struct periods periods, struct buf *caveats,
                       struct arena *arena)
{
    describe_not_understood(ledger, caveats);
    size_t described = 0;
    for (size_t i = 0; i < ledger->count && described < TABLES_DESCRIBED; i++) {
        const struct table *table = ledger->tables[i];
        if (table->caveats[0] != '\0' && table_has_chosen(table)) {
            buf_puts(caveats, table->caveats);
            described++;
        }
    }
    struct period all = coverage_of(ledger, periods);
    if (all.first == NO_DAY)
        return;
    bool partial = false;
    for (size_t i = 0; i < periods.count; i++)
        if (periods.items[i].first < all.first - DAYS_OF_SLACK ||
            periods.items[i].last > all.last + DAYS_OF_SLACK)
            partial = true;
    buf_printf(caveats, "The files have rows %s%s%s.\n", partial ? "only " : "",
               period_text(all, arena), partial ? ", which is not the whole period" : "");
    describe_gaps(ledger, all, periods, caveats, arena);
}
