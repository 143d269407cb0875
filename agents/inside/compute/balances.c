#include "agents/inside/compute/balances.h"

#include <stdlib.h>

#include "agents/inside/compute/notation.h"

/* Some banks print a balance only once a day. Each mix of in and out is tried for the payments
 * between two balances, and with more than this many, one could fit by chance. */
enum { RUN_MAX = 8 };

/* One row. That of an opening balance has no payment. */
struct step {
    const struct entry *payment;
    bool has_balance;
    int64_t balance; /* below zero if money is owed */
};

/* The payments since the last balance. */
struct run {
    const struct entry *payments[RUN_MAX];
    size_t count; /* may be past RUN_MAX, and then they are not all kept */
};

static int64_t signed_balance(const struct amount *amount, bool is_debt)
{
    if (amount->marked == MONEY_OUT)
        return -llabs(amount->value);
    if (amount->marked == MONEY_IN)
        return llabs(amount->value);
    return is_debt ? -amount->value : amount->value;
}

/* One for each row of the grid, for the caller to free. */
static struct step *steps_of(const struct table *table, bool is_debt)
{
    const struct grid *grid = table->grid;
    const struct layout *layout = &table->layout;
    struct notation notation = notation_of(grid, NO_COLUMN, layout->amount, layout->balance);
    struct step *steps = xcalloc(grid->count + 1, sizeof *steps);
    size_t next = 0;
    for (size_t row = 0; row < grid->count; row++) {
        if (next < table->count && table->entries[next].row.line == grid->rows[row].line) {
            const struct entry *entry = &table->entries[next];
            if (entry->state == ENTRY_READ && entry->value != 0)
                steps[row].payment = entry;
            next++;
        }
        struct cells cells;
        struct amount amount;
        cells_of(grid->rows[row].text, &cells);
        if (notation_amount(&notation, cells.items[layout->balance], &amount)) {
            steps[row].has_balance = true;
            steps[row].balance = signed_balance(&amount, is_debt);
        }
    }
    return steps;
}

/* `mix` has a bit for each payment, which is set if it came in. */
static bool mix_fits(const struct run *run, unsigned mix, int64_t change)
{
    int64_t sum = 0;
    for (size_t i = 0; i < run->count; i++) {
        bool came_in = (mix & (1U << i)) != 0;
        int64_t size = run->payments[i]->value;
        if (!amount_add(&sum, came_in ? size : -size))
            return false;
    }
    return sum == change;
}

/* Sets the direction of each payment on which all mixes that fit agree. Gives how many it set. */
static size_t settle_run(const struct table *table, const struct run *run, int64_t change,
                         enum direction *directions)
{
    if (run->count > RUN_MAX)
        return 0;
    unsigned ever_in = 0;
    unsigned ever_out = 0;
    for (unsigned mix = 0; mix < (1U << run->count); mix++) {
        if (mix_fits(run, mix, change)) {
            ever_in |= mix;
            ever_out |= ~mix;
        }
    }
    /* Whole masks are compared, since GCC 12.2 at -O2 miscompiles a comparison of their bits. */
    unsigned always_in = ever_in & ~ever_out;
    unsigned always_out = ever_out & ~ever_in;
    size_t settled = 0;
    for (size_t i = 0; i < run->count; i++) {
        unsigned bit = 1U << i;
        enum direction *direction = &directions[run->payments[i] - table->entries];
        if (always_in & bit) {
            *direction = MONEY_IN;
            settled++;
        } else if (always_out & bit) {
            *direction = MONEY_OUT;
            settled++;
        }
    }
    return settled;
}

/* Goes through the rows in the order of time. Gives how many directions it found. */
static size_t follow(const struct table *table, const struct step *steps, bool newest_first,
                     enum direction *directions)
{
    size_t count = table->grid->count;
    const struct step *before = NULL;
    struct run run = { 0 };
    size_t settled = 0;
    for (size_t i = 0; i < count; i++) {
        const struct step *step = &steps[newest_first ? count - 1 - i : i];
        if (step->payment != NULL) {
            if (run.count < RUN_MAX)
                run.payments[run.count] = step->payment;
            run.count++;
        }
        if (!step->has_balance)
            continue;
        if (before != NULL)
            settled += settle_run(table, &run, step->balance - before->balance, directions);
        before = step;
        run.count = 0;
    }
    return settled;
}

enum direction *balances_directions(const struct table *table, bool is_debt)
{
    enum direction *downwards = xcalloc(table->count + 1, sizeof *downwards);
    enum direction *upwards = xcalloc(table->count + 1, sizeof *upwards);
    struct step *steps = steps_of(table, is_debt);
    size_t found_downwards = follow(table, steps, false, downwards);
    size_t found_upwards = follow(table, steps, true, upwards);
    free(steps);
    bool newest_first = found_upwards > found_downwards;
    /* Equal amounts fit in both orders, and then the dates decide. */
    if (found_upwards == found_downwards && table->count > 0)
        newest_first = table->entries[0].day > table->entries[table->count - 1].day;
    if (newest_first) {
        free(downwards);
        return upwards;
    }
    free(upwards);
    return downwards;
}
