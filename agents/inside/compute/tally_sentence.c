#include "agents/inside/compute/tally_sentence.h"

#include "agents/inside/compute/coverage.h"
#include "agents/inside/compute/parts.h"

/* " to MEOLE VETS", or " for "fuel" (SHELL and ESSO)" where the names alone would not show it. */
static const char *payees_text(const struct tallying *tallying)
{
    struct arena *arena = tallying->arena;
    struct items items = entry_items(tallying->counted, arena);
    if (items.count == 0)
        items = tallying->ledger->items; /* the payees may have rows in other periods */
    struct names names = names_of(items, NAMES_CHOSEN, arena);
    const char *asked = subject_text(tallying->query, false, arena);
    const char *listed = names_text(names, arena);
    if (names.count == 0)
        return arena_printf(arena, " for \"%s\"", asked);
    if (names.count > 1 || !tallying->directed)
        return arena_printf(arena, " for \"%s\" (%s)", asked, listed);
    if (tallying->sign < 0)
        return arena_printf(arena, " from %s", listed);
    return arena_printf(arena, " to %s", listed);
}

static const char *whom_text(const struct tallying *tallying)
{
    const struct ledger *ledger = tallying->ledger;
    if (tallying->has_subject)
        return payees_text(tallying);
    if (ledger->whole != NULL)
        return arena_printf(tallying->arena, " for \"%s\"", ledger->whole);
    if (ledger->measure != NULL)
        return "";
    if (tallying->sign < 0)
        return " from anyone";
    return " for everything";
}

/* A query keeps "over 50" as "at least 50.000001", and "under 50" as "at most 49.999999". So the
 * last digit tells how the limit was put, and without that digit it is the person's own figure. */
static void put_limits(const struct tallying *tallying, struct buf *text)
{
    enum { LAST_DIGIT = 10 };
    const struct query *query = tallying->query;
    if (query->at_least != 0) {
        const char *relation = "of at least";
        if (query->at_least % LAST_DIGIT != 0)
            relation = "over";
        int64_t asked = query->at_least / LAST_DIGIT * LAST_DIGIT;
        buf_printf(text, ", in amounts %s %s,", relation, figure_text(tallying, asked, ""));
    }
    if (query->at_most != 0) {
        const char *relation = "of at most";
        if (query->at_most % LAST_DIGIT != 0)
            relation = "under";
        int64_t asked = (query->at_most + 1) / LAST_DIGIT * LAST_DIGIT;
        buf_printf(text, ", in amounts %s %s,", relation, figure_text(tallying, asked, ""));
    }
}

const char *tally_scope_text(const struct tallying *tallying)
{
    const struct query *query = tallying->query;
    struct arena *arena = tallying->arena;
    struct buf text = { 0 };
    buf_puts(&text, whom_text(tallying));
    const char *excluded = subject_text(query, true, arena);
    if (excluded[0] != '\0')
        buf_printf(&text, " except \"%s\"", excluded);
    put_limits(tallying, &text);
    struct period covered = coverage_of(tallying->ledger, query->periods);
    if (query->periods.count > 0)
        buf_puts(&text, periods_text(query->periods, arena));
    else if (covered.first != NO_DAY)
        buf_printf(&text, " %s", period_text(covered, arena));
    return arena_take(arena, &text);
}

struct duration {
    int64_t days, months;
};

/* Adds as much of `period` as the files cover. */
static void add_covered(struct duration *duration, struct period period, struct period covered)
{
    if (period.first < covered.first)
        period.first = covered.first;
    if (period.last > covered.last)
        period.last = covered.last;
    if (period.first > period.last)
        return;
    duration->days += period.last - period.first + 1;
    /* The last three months touch four; a card used from 5 to 9 March covers one. */
    int64_t months = month_number(period.last) - month_number(period.first) + 1;
    bool starts_midway = period.first > covered.first && date_of(period.first).day > 1;
    if (starts_midway && months > 1)
        months--;
    duration->months += months;
}

static int64_t divide_rounding(int64_t number, int64_t divisor)
{
    return (number + divisor / 2) / divisor;
}

/* How many of the query's weeks, months or years the files cover. 0 if it has no such unit, or if
 * they have no dates. */
static int64_t units_covered(const struct tallying *tallying)
{
    const struct query *query = tallying->query;
    if (query->grouping == UNGROUPED || query->grouping == BY_PAYEE)
        return 0;
    struct period covered = coverage_of(tallying->ledger, query->periods);
    if (covered.first == NO_DAY)
        return 0;
    struct duration duration = { 0 };
    if (query->periods.count == 0)
        add_covered(&duration, covered, covered);
    for (size_t i = 0; i < query->periods.count; i++)
        add_covered(&duration, query->periods.items[i], covered);
    int64_t units = duration.months;
    if (query->grouping == BY_WEEK)
        units = divide_rounding(duration.days, DAYS_IN_WEEK);
    else if (query->grouping == BY_YEAR)
        units = divide_rounding(duration.months, MONTHS_IN_YEAR);
    if (units == 0 && duration.days > 0)
        return 1;
    return units;
}

/* "34.40, OAK VETS, on 14 March 2025" */
static const char *entry_text(const struct tallying *tallying, const struct entry *entry)
{
    struct arena *arena = tallying->arena;
    struct buf text = { 0 };
    int64_t size = entry_size(tallying, entry);
    buf_puts(&text, figure_text(tallying, size, entry->currency));
    if (entry->item.name.len > 0)
        buf_printf(&text, ", %s", name_tidy(entry->item.name, arena));
    if (entry->day != NO_DAY)
        buf_printf(&text, ", on %s", day_text(entry->day, arena));
    return arena_take(arena, &text);
}

/* The average, the largest or the smallest, whichever was asked for. */
static const char *pick_text(const struct tallying *tallying, const struct sums *sums)
{
    if (tallying->query->operation == LARGEST)
        return entry_text(tallying, sums->largest);
    if (tallying->query->operation == SMALLEST)
        return entry_text(tallying, sums->smallest);
    int64_t average = share_of(sums->forth, (int64_t)sums->count);
    return figure_text(tallying, average, sums->currency);
}

/* One for each currency, since amounts in two cannot be compared. */
static const char *picks_text(const struct tallying *tallying, const struct totals *totals)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < totals->count; i++) {
        if (totals->of[i].count == 0)
            continue; /* it has only refunds */
        if (text.len > 0)
            buf_puts(&text, "; and ");
        buf_puts(&text, pick_text(tallying, &totals->of[i]));
    }
    return arena_take(tallying->arena, &text);
}

static const char *verb_text(const struct tallying *tallying)
{
    if (tallying->ledger->measure != NULL)
        return arena_printf(tallying->arena, " of \"%s\"", tallying->ledger->measure);
    if (!tallying->directed)
        return "";
    if (tallying->sign < 0)
        return " received";
    return " paid";
}

/* Refunds are not among them. */
static size_t count_amounts(const struct totals *totals)
{
    size_t count = 0;
    for (size_t i = 0; i < totals->count; i++)
        count += totals->of[i].count;
    return count;
}

/* In these, `scope` is all that stands between the figure's name and the colon. */
static void put_total(struct tallying *tallying, const struct totals *totals, const char *scope)
{
    buf_printf(&tallying->report.sentence, "Total%s: %s", scope, totals_text(tallying, totals, 1));
}

static void put_average(struct tallying *tallying, const struct totals *totals, const char *scope)
{
    static const char *const unit_names[] = {
        [BY_WEEK] = "week", [BY_MONTH] = "month", [BY_YEAR] = "year"
    };
    struct buf *out = &tallying->report.sentence;
    int64_t units = units_covered(tallying);
    if (units > 0) {
        const char *unit = unit_names[tallying->query->grouping];
        const char *average = totals_text(tallying, totals, units);
        const char *total = totals_text(tallying, totals, 1);
        const char *time = counted((size_t)units, unit, tallying->arena);
        buf_printf(out, "Average%s: %s a %s, from %s over %s", scope, average, unit, total, time);
    } else if (count_amounts(totals) > 0) {
        buf_printf(out, "Average amount%s: %s", scope, picks_text(tallying, totals));
    } else {
        put_total(tallying, totals, scope);
    }
}

/* The largest or smallest month or payee, if the query is grouped so. Else that of the amounts. */
static void put_extreme(struct tallying *tallying, const struct totals *totals, const char *scope)
{
    const struct query *query = tallying->query;
    struct buf *out = &tallying->report.sentence;
    bool largest = query->operation == LARGEST;
    const char *which = largest ? "Largest" : "Smallest";
    struct parts parts = { 0 };
    if (query->grouping == BY_MONTH)
        parts = parts_by_month(tallying);
    else if (query->grouping == BY_PAYEE)
        parts = parts_by_payee(tallying);
    if (parts.count > 0) {
        sort_largest_first(tallying, parts);
        const struct part *part = parts.items[parts.count - 1];
        if (largest)
            part = parts.items[0];
        buf_printf(out, "%s total%s: %s", which, scope, part_text(tallying, part));
    } else if (count_amounts(totals) > 0) {
        buf_printf(out, "%s amount%s: %s", which, scope, picks_text(tallying, totals));
    } else {
        put_total(tallying, totals, scope);
    }
}

void tally_put_result(struct tallying *tallying, const struct totals *totals)
{
    struct buf *out = &tallying->report.sentence;
    const char *verb = verb_text(tallying);
    const char *scope = arena_printf(tallying->arena, "%s%s", verb, tally_scope_text(tallying));
    switch (tallying->query->operation) {
    case HOW_MANY:
    case LIST:
        buf_printf(out, "Number of amounts%s: %zu, which come to %s", scope, count_amounts(totals),
                   totals_text(tallying, totals, 1));
        break;
    case LATEST:
        buf_printf(out, "Latest amount%s: %s", scope, entry_text(tallying, tallying->latest));
        break;
    case AVERAGE:
        put_average(tallying, totals, scope);
        break;
    case LARGEST:
    case SMALLEST:
        put_extreme(tallying, totals, scope);
        break;
    case SUM:
    case SOONEST:
        put_total(tallying, totals, scope);
        break;
    }
}
