#include "agents/inside/compute/layout.h"

#include <stdlib.h>

#include "agents/inside/compute/dates.h"
#include "agents/inside/compute/wording.h"

enum { SAMPLE_ROWS = 1000, DIRECTION_BYTES_MAX = 24 };

enum direction direction_named(struct slice cell)
{
    if (slice_equal(cell, slice_of("-")))
        return MONEY_OUT;
    if (slice_equal(cell, slice_of("+")))
        return MONEY_IN;
    if (cell.len > DIRECTION_BYTES_MAX)
        return EITHER_WAY;
    struct arena arena = { 0 };
    const char *word = folded_text(cell, &arena);
    enum direction direction = EITHER_WAY;
    if (word_is(word, "d|dr|db|dbit|debit|direct debit|out|money out|paid out|expense|withdrawal|"
                      "purchase|sale|charge|fee|s|soll|ausgabe|ausgang|belastung|lastschrift|"
                      "depense|cargo|gasto|af"))
        direction = MONEY_OUT;
    else if (word_is(word, "c|cr|crdt|credit|in|money in|paid in|income|deposit|refund|return|h|"
                           "haben|einnahme|eingang|gutschrift|recette|abono|ingreso|bij"))
        direction = MONEY_IN;
    arena_free(&arena);
    return direction;
}

static void look_at(struct column *column, struct slice cell)
{
    struct written_date date;
    struct amount amount;
    column->filled++;
    column->bytes += cell.len;
    bool is_date = date_parse(cell, &date);
    column->dates += is_date;
    if (amount_parse(cell, &amount)) {
        column->amounts++;
        column->with_cents += amount.decimals == 2 || amount.currency[0] != '\0';
        column->references += amount.long_digits;
        column->negatives += amount.value < 0;
    } else if (!is_date) {
        column->directions += direction_named(cell) != EITHER_WAY;
        column->currencies += currency_named(cell) != NULL;
    }
}

/* Runs of ten rows, spread over the table. */
static bool in_sample(const struct grid *grid, size_t row)
{
    size_t stride = grid->count / SAMPLE_ROWS + 1;
    return row / 10 % stride == 0;
}

static void look_at_rows(const struct grid *grid, struct layout *layout)
{
    struct slice first[GRID_COLUMNS_MAX] = { 0 };
    for (size_t row = 0; row < grid->count; row++) {
        if (!in_sample(grid, row) || slice_equal(grid->rows[row].text, grid->headings))
            continue;
        struct cells cells;
        cells_of(grid->rows[row].text, &cells);
        if ((int)cells.count > layout->count)
            layout->count = (int)cells.count;
        for (size_t i = 0; i < cells.count; i++) {
            if (cells.items[i].len == 0)
                continue;
            if (first[i].len == 0)
                first[i] = cells.items[i];
            else if (!slice_equal(first[i], cells.items[i]))
                layout->columns[i].varies = true;
            look_at(&layout->columns[i], cells.items[i]);
        }
    }
}

static bool mostly(size_t part, size_t whole)
{
    return part > 0 && part * 2 >= whole;
}

static bool is_numeric(const struct column *column)
{
    /* Some banks fill the unused one of a pair with a dash. */
    if (column->role == ROLE_OUT || column->role == ROLE_IN)
        return column->amounts > 0;
    return mostly(column->amounts, column->filled);
}

bool column_is_text(const struct column *column)
{
    return column->filled > 0 && !is_numeric(column) && !mostly(column->dates, column->filled);
}

bool column_is_summable(const struct column *column)
{
    if (!is_numeric(column))
        return false;
    if (column->role == ROLE_UNKNOWN)
        return !mostly(column->references, column->amounts);
    return column->role >= ROLE_TOTAL && column->role <= ROLE_SIDE_FIGURE;
}

static int find_date(const struct layout *layout)
{
    int best = NO_COLUMN;
    int best_rank = 0;
    for (int i = 0; i < layout->count; i++) {
        const struct column *column = &layout->columns[i];
        bool named = column->role == ROLE_DATE || column->role == ROLE_OTHER_DATE;
        int rank = 0;
        if (!mostly(column->dates, column->filled))
            rank = named && column->filled > 0 ? 1 : 0; /* its rows are reported as unread */
        else if (named)
            rank = column->role == ROLE_DATE ? 5 : 4;
        else if (column->role != ROLE_NEVER_SUMMED)
            rank = column->varies ? 3 : 2; /* a sort code looks like a date, but never changes */
        if (rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

/* Of the text columns in this role, the one with most text; one that varies comes first. */
static int find_text(const struct layout *layout, enum role role)
{
    int best = NO_COLUMN;
    size_t best_size = 0;
    for (int i = 0; i < layout->count; i++) {
        const struct column *column = &layout->columns[i];
        size_t size = column->varies ? column->bytes + 1 : 1;
        if (column->role == role && column_is_text(column) && i != layout->date &&
            size > best_size) {
            best = i;
            best_size = size;
        }
    }
    return best;
}

static int find_figures(const struct layout *layout, enum role role, int after)
{
    for (int i = after + 1; i < layout->count; i++)
        if (layout->columns[i].role == role && column_is_summable(&layout->columns[i]))
            return i;
    return NO_COLUMN;
}

static int64_t size_in(struct slice cell)
{
    struct amount amount;
    return amount_parse(cell, &amount) ? amount.value : 0;
}

/* A balance moves from row to row by what another column holds, in whichever order they are. */
static bool moves_like_a_balance(const struct grid *grid, const struct layout *layout, int column)
{
    struct cells before;
    struct cells cells;
    size_t steps = 0;
    size_t fitting = 0;
    cells_of(grid->rows[0].text, &before);
    for (size_t row = 1; row < grid->count && row < SAMPLE_ROWS / 10; row++) {
        cells_of(grid->rows[row].text, &cells);
        int64_t step = llabs(size_in(cells.items[column]) - size_in(before.items[column]));
        bool both = cells.items[column].len > 0 && before.items[column].len > 0;
        bool fits = false;
        for (int i = 0; i < layout->count && both && step != 0; i++)
            if (i != column &&
                (llabs(size_in(cells.items[i])) == step || llabs(size_in(before.items[i])) == step))
                fits = true;
        steps += both;
        fitting += fits;
        before = cells;
    }
    return mostly(fitting, steps);
}

static bool never_both(const struct grid *grid, int one, int other)
{
    for (size_t row = 0; row < grid->count && row < SAMPLE_ROWS; row++) {
        struct cells cells;
        cells_of(grid->rows[row].text, &cells);
        if (size_in(cells.items[one]) != 0 && size_in(cells.items[other]) != 0)
            return false;
    }
    return true;
}

/* With no heading that we know, the values must leave one column, or one pair. */
static void guess_amount(const struct grid *grid, struct layout *layout)
{
    int left[GRID_COLUMNS_MAX];
    size_t count = 0;
    for (int i = 0; i < layout->count; i++) {
        struct column *column = &layout->columns[i];
        if (column->role != ROLE_UNKNOWN || !column_is_summable(column) || i == layout->date)
            continue;
        if (moves_like_a_balance(grid, layout, i)) {
            column->role = ROLE_NEVER_SUMMED;
            layout->balance = i;
        } else if (column->with_cents > 0 || column->negatives > 0) {
            left[count++] = i;
        }
    }
    if (count == 1) {
        layout->amount = left[0];
    } else if (count == 2 && never_both(grid, left[0], left[1])) {
        /* An account has more payments out than in. */
        bool first_is_out = layout->columns[left[0]].amounts >= layout->columns[left[1]].amounts;
        layout->amount = first_is_out ? left[0] : left[1];
        layout->paid_in = first_is_out ? left[1] : left[0];
    }
    layout->amount_guessed = true;
}

/* Beside amounts that we know, a balance may have a heading that we do not. */
static void guess_balance(const struct grid *grid, struct layout *layout)
{
    for (int i = 0; i < layout->count && layout->balance == NO_COLUMN; i++) {
        const struct column *column = &layout->columns[i];
        bool may_be = column->role == ROLE_UNKNOWN && column->with_cents > 0 && i != layout->amount;
        if (may_be && moves_like_a_balance(grid, layout, i))
            layout->balance = i;
    }
}

static void find_amount(const struct grid *grid, struct layout *layout)
{
    layout->amount = find_figures(layout, ROLE_OUT, NO_COLUMN);
    layout->paid_in = find_figures(layout, ROLE_IN, NO_COLUMN);
    if (layout->amount != NO_COLUMN && layout->paid_in != NO_COLUMN)
        return;
    static const enum role by_merit[] = { ROLE_AMOUNT, ROLE_TOTAL, ROLE_OUT, ROLE_PRICE };
    size_t candidates = 0;
    layout->amount = NO_COLUMN;
    for (size_t i = 0; i < COUNT(by_merit); i++) {
        int at = find_figures(layout, by_merit[i], NO_COLUMN);
        if (layout->amount == NO_COLUMN)
            layout->amount = at;
        for (; at != NO_COLUMN; at = find_figures(layout, by_merit[i], at))
            candidates++;
    }
    layout->amount_guessed = candidates > 1;
    if (layout->amount != NO_COLUMN && layout->paid_in != NO_COLUMN &&
        !never_both(grid, layout->amount, layout->paid_in))
        layout->paid_in = NO_COLUMN;
    if (layout->amount == NO_COLUMN && layout->paid_in == NO_COLUMN)
        guess_amount(grid, layout);
    else
        guess_balance(grid, layout);
}

/* Of several, the one with most figures. */
static void take_as_balance(struct layout *layout, int column)
{
    if (layout->balance == NO_COLUMN ||
        layout->columns[column].amounts > layout->columns[layout->balance].amounts)
        layout->balance = column;
}

static void find_small_columns(struct layout *layout)
{
    layout->balance = NO_COLUMN;
    layout->currency = NO_COLUMN;
    layout->direction = NO_COLUMN;
    size_t most_directions = 0;
    for (int i = 0; i < layout->count; i++) {
        const struct column *column = &layout->columns[i];
        bool of_currencies = column->role == ROLE_CURRENCY && column_is_text(column);
        if (column->role != ROLE_SIDE_FIGURE && mostly(column->currencies, column->filled))
            of_currencies = true;
        if (of_currencies && layout->currency == NO_COLUMN)
            layout->currency = i;
        if (mostly(column->directions, column->filled) && column->directions > most_directions) {
            layout->direction = i;
            most_directions = column->directions;
        }
        if (folded_has(column->folded, "balance|bal|saldo|solde|kontostand"))
            take_as_balance(layout, i);
    }
}

void layout_of(const struct grid *grid, struct layout *layout, struct arena *arena)
{
    struct cells headings;
    cells_of(grid->headings, &headings);
    *layout = (struct layout){ .count = (int)headings.count, .headed = headings.count };
    for (size_t i = 0; i < GRID_COLUMNS_MAX; i++) {
        struct column *column = &layout->columns[i];
        column->heading = headings.items[i];
        column->folded = "";
        if (i < headings.count)
            column->folded = folded_text(column->heading, arena);
        column->role = heading_role(column->folded);
    }
    look_at_rows(grid, layout);
    layout->date = find_date(layout);
    layout->category = find_text(layout, ROLE_CATEGORY);
    layout->payee = find_text(layout, ROLE_PAYEE);
    layout->description = find_text(layout, ROLE_DESCRIPTION);
    if (layout->description == NO_COLUMN)
        layout->description = find_text(layout, ROLE_UNKNOWN);
    if (layout->description == NO_COLUMN)
        layout->description = find_text(layout, ROLE_PRICE); /* "Payment type and details" */
    layout->fee = find_figures(layout, ROLE_FEE, NO_COLUMN);
    find_small_columns(layout);
    find_amount(grid, layout);
    if (layout->amount == NO_COLUMN && layout->paid_in == NO_COLUMN) {
        layout->amount = layout->fee;
        layout->fee = NO_COLUMN;
    }
}
