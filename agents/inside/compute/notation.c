#include "agents/inside/compute/notation.h"

#include <string.h>

/* What a column of dates would be, if it were read in one order. */
struct trial {
    size_t real;         /* dates that exist */
    size_t rises, falls; /* from one to the next */
    int previous;
};

struct evidence {
    struct trial trials[DATE_ORDERS];
    size_t dates, two_ways, dotted;
    size_t only_day_first, only_month_first;
    size_t points, commas, doubts, dollars;
};

static void weigh_date(struct evidence *evidence, struct slice cell)
{
    struct written_date date;
    if (!date_parse(cell, &date))
        return;
    bool day_first = date.days[DAY_FIRST] != NO_DAY;
    bool month_first = date.days[MONTH_FIRST] != NO_DAY;
    evidence->dates++;
    evidence->dotted += date.dotted;
    evidence->only_day_first += day_first && !month_first;
    evidence->only_month_first += month_first && !day_first;
    if (day_first && month_first && date.days[DAY_FIRST] != date.days[MONTH_FIRST])
        evidence->two_ways++;
    for (size_t order = 0; order < DATE_ORDERS; order++) {
        struct trial *trial = &evidence->trials[order];
        int day = date.days[order];
        if (day == NO_DAY)
            continue;
        if (trial->real > 0) {
            trial->rises += day > trial->previous;
            trial->falls += day < trial->previous;
        }
        trial->real++;
        trial->previous = day;
    }
}

static void weigh_amount(struct evidence *evidence, struct slice cell)
{
    struct amount amount;
    if (!amount_parse(cell, &amount))
        return;
    evidence->points += amount.decimal_mark == '.';
    evidence->commas += amount.decimal_mark == ',';
    evidence->doubts += amount.doubt != '\0';
    evidence->dollars += strcmp(amount.currency, "$") == 0;
}

static bool in_sequence(const struct trial *trial)
{
    return trial->rises == 0 || trial->falls == 0;
}

static void settle_order(struct notation *notation, const struct evidence *evidence)
{
    const struct trial *trials = evidence->trials;
    bool day_first_sorted = in_sequence(&trials[DAY_FIRST]);
    bool month_first_sorted = in_sequence(&trials[MONTH_FIRST]);
    /* 25-03-14 is rare, and is believed only where nothing else puts the rows in order. */
    if (trials[YEAR_FIRST].real == evidence->dates && evidence->dates >= 8 &&
        in_sequence(&trials[YEAR_FIRST]) && !day_first_sorted && !month_first_sorted) {
        notation->order = YEAR_FIRST;
        notation->order_guessed = true;
    } else if (evidence->only_day_first > 0 || evidence->only_month_first > 0) {
        notation->order = evidence->only_day_first > 0 ? DAY_FIRST : MONTH_FIRST;
        notation->orders_mixed = evidence->only_day_first > 0 && evidence->only_month_first > 0;
    } else if (evidence->two_ways > 0 && evidence->dotted == 0) {
        bool month_first = evidence->dollars > 0;
        if (day_first_sorted != month_first_sorted)
            month_first = month_first_sorted;
        notation->order = month_first ? MONTH_FIRST : DAY_FIRST;
        notation->order_guessed = true;
    }
}

static void settle_mark(struct notation *notation, const struct evidence *evidence, bool workbook)
{
    if (evidence->points > 0 && evidence->commas > 0)
        notation->marks_mixed = true;
    else if (evidence->commas > 0)
        notation->decimal_mark = ',';
    else if (evidence->points > 0 ||
             workbook) /* the reader writes a sheet's numbers with a point */
        notation->decimal_mark = '.';
    else
        notation->mark_guessed = evidence->doubts > 0;
}

struct notation notation_of(const struct grid *grid, int date, int amount, int other_amount)
{
    struct evidence evidence = { 0 };
    for (size_t i = 0; i < grid->count; i++) {
        struct cells cells;
        cells_of(grid->rows[i].text, &cells);
        if (date >= 0)
            weigh_date(&evidence, cells.items[date]);
        if (amount >= 0)
            weigh_amount(&evidence, cells.items[amount]);
        if (other_amount >= 0)
            weigh_amount(&evidence, cells.items[other_amount]);
    }
    struct notation notation = { .order = DAY_FIRST };
    settle_order(&notation, &evidence);
    settle_mark(&notation, &evidence, grid->sheet != NULL);
    return notation;
}

int notation_day(const struct notation *notation, struct slice cell)
{
    struct written_date date;
    if (!date_parse(cell, &date))
        return NO_DAY;
    if (!notation->orders_mixed)
        return date.days[notation->order];
    int day_first = date.days[DAY_FIRST];
    int month_first = date.days[MONTH_FIRST];
    if (day_first == NO_DAY)
        return month_first;
    if (month_first == NO_DAY || month_first == day_first)
        return day_first;
    return NO_DAY;
}

bool notation_amount(const struct notation *notation, struct slice cell, struct amount *amount)
{
    if (!amount_parse(cell, amount))
        return false;
    if (amount->doubt != '\0' && notation->marks_mixed)
        return false;
    amount->value = amount_value(amount, notation->decimal_mark);
    return true;
}

void notation_doubts(const struct notation *notation, const char *table_name, struct buf *out)
{
    static const char *const firsts[] = { "day", "month", "year" };
    if (notation->order_guessed)
        buf_printf(out,
                   "The dates in %s can be read in two ways; the %s was taken to come first.\n",
                   table_name, firsts[notation->order]);
    if (notation->mark_guessed)
        buf_printf(out,
                   "In %s, a point or comma before three digits was taken to mark thousands.\n",
                   table_name);
}
