#include "agents/inside/compute/tally.h"

#include "agents/inside/compute/coverage.h"
#include "agents/inside/compute/parts.h"
#include "base/utf8.h"

enum { PARTS_SHOWN = 12, FILES_NAMED = 3, UNSURE_NAMED = 3, ROW_BYTES_SHOWN = 160 };

/* " to MEOLE VETS", or " for "fuel" (SHELL and ESSO)" where the names alone would not show it. */
static const char *payees_text(const struct tallying *tallying)
{
    const struct query *query = tallying->query;
    struct arena *arena = tallying->arena;
    struct items items = entry_items(tallying->counted, arena);
    struct names names =
        names_of(items.count > 0 ? items : tallying->ledger->items, NAMES_CHOSEN, arena);
    const char *asked = subject_text(query, false, arena);
    const char *listed = names_text(names, arena);
    if (names.count == 0)
        return arena_printf(arena, " for \"%s\"", asked);
    bool plain = names.count == 1 && tallying->directed;
    if (!plain)
        return arena_printf(arena, " for \"%s\" (%s)", asked, listed);
    return arena_printf(arena, " %s %s", tallying->sign < 0 ? "from" : "to", listed);
}

/* What follows "Total paid": to whom, of what size, and when. */
static const char *scope_text(const struct tallying *tallying)
{
    const struct query *query = tallying->query;
    struct arena *arena = tallying->arena;
    struct buf text = { 0 };
    const char *excluded = subject_text(query, true, arena);
    if (tallying->has_subject)
        buf_puts(&text, payees_text(tallying));
    else if (tallying->ledger->whole != NULL)
        buf_printf(&text, " for \"%s\"", tallying->ledger->whole);
    else if (tallying->ledger->measure == NULL)
        buf_puts(&text, tallying->sign < 0 ? " from anyone" : " for everything");
    if (excluded[0] != '\0')
        buf_printf(&text, " except \"%s\"", excluded);
    /* "Over 50" was kept as "at least 50.000001". */
    if (query->at_least != 0)
        buf_printf(&text, ", in amounts %s %s,", query->at_least % 10 ? "over" : "of at least",
                   figure_text(tallying, query->at_least / 10 * 10, ""));
    if (query->at_most != 0)
        buf_printf(&text, ", in amounts %s %s,", query->at_most % 10 ? "under" : "of at most",
                   figure_text(tallying, (query->at_most + 1) / 10 * 10, ""));
    struct period all = coverage_of(tallying->ledger, query->periods);
    if (query->periods.count > 0)
        buf_puts(&text, periods_text(query->periods, arena));
    else if (all.first != NO_DAY)
        buf_printf(&text, " %s", period_text(all, arena));
    return arena_take(arena, &text);
}

/* How many weeks, months or years of the period the files cover. 0 if they have no dates. */
static int64_t units_covered(const struct tallying *tallying)
{
    const struct query *query = tallying->query;
    struct period all = coverage_of(tallying->ledger, query->periods);
    int64_t days = 0;
    int64_t months = 0;
    for (size_t i = 0; all.first != NO_DAY && (i == 0 || i < query->periods.count); i++) {
        struct period period = query->periods.count > 0 ? query->periods.items[i] : all;
        period.first = period.first > all.first ? period.first : all.first;
        period.last = period.last < all.last ? period.last : all.last;
        if (period.first > period.last)
            continue;
        days += period.last - period.first + 1;
        /* The last three months touch four; a card used from 5 to 9 March covers one. */
        int64_t touched = month_number(period.last) - month_number(period.first) + 1;
        bool starts_midway = period.first > all.first && date_of(period.first).day > 1;
        months += starts_midway && touched > 1 ? touched - 1 : touched;
    }
    int64_t units = months;
    if (query->grouping == BY_WEEK)
        units = (days + 3) / 7;
    else if (query->grouping == BY_YEAR)
        units = (months + 6) / 12;
    return units == 0 && days > 0 ? 1 : units;
}

static const char *entry_text(const struct tallying *tallying, const struct entry *entry)
{
    struct arena *arena = tallying->arena;
    struct buf text = { 0 };
    buf_puts(&text, figure_text(tallying, entry_size(tallying, entry), entry->currency));
    if (entry->item.name.len > 0)
        buf_printf(&text, ", %s", name_tidy(entry->item.name, arena));
    if (entry->day != NO_DAY)
        buf_printf(&text, ", on %s", day_text(entry->day, arena));
    return arena_take(arena, &text);
}

/* One figure for each currency: the average, the smallest or the largest. */
static const char *picks_text(const struct tallying *tallying, const struct totals *totals)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < totals->count; i++) {
        const struct sums *sums = &totals->of[i];
        if (sums->count == 0)
            continue;
        if (text.len > 0)
            buf_puts(&text, "; and ");
        if (tallying->query->operation == AVERAGE)
            buf_puts(&text, figure_text(tallying, share_of(sums->forth, (int64_t)sums->count),
                                        sums->currency));
        else if (tallying->query->operation == LARGEST)
            buf_puts(&text, entry_text(tallying, sums->largest));
        else
            buf_puts(&text, entry_text(tallying, sums->smallest));
    }
    return arena_take(tallying->arena, &text);
}

static const char *verb_text(const struct tallying *tallying)
{
    if (tallying->ledger->measure != NULL)
        return arena_printf(tallying->arena, " of \"%s\"", tallying->ledger->measure);
    if (!tallying->directed)
        return "";
    return tallying->sign < 0 ? " received" : " paid";
}

static void put_result(struct tallying *tallying, const struct totals *totals)
{
    static const char *const units[] = {
        [BY_WEEK] = "week", [BY_MONTH] = "month", [BY_YEAR] = "year"
    };
    const struct query *query = tallying->query;
    struct arena *arena = tallying->arena;
    struct buf *out = &tallying->report.sentence;
    const char *scope = arena_printf(arena, "%s%s", verb_text(tallying), scope_text(tallying));
    const char *total = totals_text(tallying, totals, 1);
    size_t count = 0;
    for (size_t i = 0; i < totals->count; i++)
        count += totals->of[i].count;
    bool by_time = query->grouping != UNGROUPED && query->grouping != BY_PAYEE;
    int64_t covered = by_time ? units_covered(tallying) : 0;
    bool extreme = query->operation == LARGEST || query->operation == SMALLEST;
    struct parts parts = { 0 };
    if (extreme && query->grouping == BY_MONTH)
        parts = parts_by_month(tallying);
    else if (extreme && query->grouping == BY_PAYEE)
        parts = parts_by_payee(tallying);
    const char *which = query->operation == LARGEST ? "Largest" : "Smallest";
    if (query->operation == HOW_MANY || query->operation == LIST) {
        buf_printf(out, "Number of amounts%s: %zu, which come to %s", scope, count, total);
    } else if (query->operation == LATEST) {
        buf_printf(out, "Latest amount%s: %s", scope, entry_text(tallying, tallying->latest));
    } else if (query->operation == AVERAGE && covered > 0) {
        const char *unit = units[query->grouping];
        buf_printf(out, "Average%s: %s a %s, from %s over %s", scope,
                   totals_text(tallying, totals, covered), unit, total,
                   counted((size_t)covered, unit, arena));
    } else if (parts.count > 0) {
        sort_largest_first(tallying, parts);
        const struct part *part = parts.items[query->operation == LARGEST ? 0 : parts.count - 1];
        buf_printf(out, "%s total%s: %s", which, scope, part_text(tallying, part));
    } else if ((extreme || query->operation == AVERAGE) && count > 0) {
        buf_printf(out, "%s amount%s: %s", extreme ? which : "Average", scope,
                   picks_text(tallying, totals));
    } else {
        buf_printf(out, "Total%s: %s", scope, total);
    }
}

static void put_origin(struct tallying *tallying, struct parts files)
{
    struct arena *arena = tallying->arena;
    struct buf *out = &tallying->report.sentence;
    buf_printf(out, " (%s of ", counted(tallying->counted.count, "row", arena));
    for (size_t i = 0; i < files.count && files.count <= FILES_NAMED; i++)
        buf_printf(out, "%s%s", i > 0 ? " and " : "", files.items[i]->name);
    if (files.count > FILES_NAMED)
        buf_printf(out, "%zu files", files.count);
    buf_puts(out, ")");
}

static void put_refunds_and_currencies(struct tallying *tallying, const struct totals *totals)
{
    struct buf *caveats = &tallying->report.caveats;
    for (size_t i = 0; i < totals->count; i++) {
        const struct sums *sums = &totals->of[i];
        if (sums->back_count > 0)
            buf_printf(caveats, "Totals are after %s of %s; before that, %s.\n",
                       counted(sums->back_count, "refund", tallying->arena),
                       figure_text(tallying, sums->back, sums->currency),
                       figure_text(tallying, sums->forth, sums->currency));
    }
    if (totals->count < 2)
        return;
    buf_puts(caveats, "Currencies are kept apart.");
    const struct sums *one = &totals->of[0];
    const struct sums *other = &totals->of[1];
    const char *named = one->currency[0] != '\0' ? one->currency : other->currency;
    int64_t both = one->forth - one->back;
    if (totals->count == 2 && (one->currency[0] == '\0' || other->currency[0] == '\0') &&
        amount_add(&both, other->forth - other->back))
        buf_printf(caveats, " If the amounts that name none are in %s too, the total is %s.", named,
                   figure_text(tallying, both, named));
    buf_putc(caveats, '\n');
}

static void put_rows(struct tallying *tallying, bool several_files)
{
    struct arena *arena = tallying->arena;
    for (size_t i = 0; i < tallying->unread.count && i < RESULT_LINES_MAX / 10; i++) {
        const struct entry *entry = tallying->unread.items[i];
        report_line(&tallying->report,
                    arena_printf(arena, "Not counted, from %s: %.*s", entry->table->name,
                                 (int)entry->row.text.len, entry->row.text.ptr));
    }
    for (size_t i = 0; i < tallying->counted.count; i++) {
        const struct entry *entry = tallying->counted.items[i];
        struct buf line = { 0 };
        if (report_has_room(&tallying->report)) {
            if (entry->day != NO_DAY)
                buf_printf(&line, "%s | ", day_iso_text(entry->day, arena));
            if (entry->item.name.len > 0)
                buf_printf(&line, "%.*s | ", (int)utf8_prefix(entry->item.name, 80).len,
                           entry->item.name.ptr);
            buf_puts(&line, figure_text(tallying, entry_size(tallying, entry), entry->currency));
            if (several_files)
                buf_printf(&line, " | %s", entry->table->name);
        }
        report_line(&tallying->report, buf_text(&line));
        buf_free(&line);
    }
}

static void put_unsure(struct tallying *tallying)
{
    struct entries unsure = tallying->unsure;
    if (unsure.count == 0)
        return;
    buf_printf(&tallying->report.sentence,
               " For %s, it is not known whether the money came in or went out.",
               counted(unsure.count, "row", tallying->arena));
    for (size_t i = 0; i < unsure.count && i < UNSURE_NAMED; i++) {
        const struct entry *entry = unsure.items[i];
        buf_printf(&tallying->report.caveats, "Only guessed to be money %s, in %s: %.*s\n",
                   entry->value < 0 ? "in" : "out", entry->table->name,
                   (int)utf8_prefix(entry->row.text, ROW_BYTES_SHOWN).len, entry->row.text.ptr);
    }
}

static const struct table *main_table(const struct tallying *tallying)
{
    if (tallying->counted.count > 0)
        return tallying->counted.items[tallying->counted.count - 1]->table;
    for (size_t i = 0; i < tallying->ledger->items.count; i++)
        if (tallying->ledger->items.items[i]->chosen)
            return ((const struct entry *)tallying->ledger->items.items[i])->table;
    return tallying->ledger->tables[0];
}

void tally(struct ledger *ledger, const struct query *query, struct computed *computed,
           struct arena *arena)
{
    struct tallying tallying = { .ledger = ledger, .query = query, .arena = arena };
    struct report *report = &tallying.report;
    tallying.has_subject = subject_text(query, false, arena)[0] != '\0';
    buf_puts(&report->caveats, buf_text(&ledger->caveats));
    struct entries chosen = ledger_chosen(ledger, query->periods, &report->caveats, arena);
    sift_entries(&tallying, chosen);
    struct totals totals = totals_of(&tallying, tallying.counted);
    struct parts files = parts_by_file(&tallying);
    if (totals.too_large) {
        buf_puts(&report->sentence,
                 "No total: the amounts are too large, or in too many currencies");
    } else if (tallying.counted.count == 0) {
        buf_printf(&report->sentence, "No rows were counted%s", scope_text(&tallying));
    } else {
        put_result(&tallying, &totals);
        put_origin(&tallying, files);
        put_refunds_and_currencies(&tallying, &totals);
        if (query->grouping == BY_MONTH && query->operation != AVERAGE)
            put_parts(&tallying, "By month:", parts_by_month(&tallying), 2 * PARTS_SHOWN);
        else if (tallying.has_subject || query->grouping == BY_PAYEE)
            put_parts(&tallying, "By payee:", parts_by_payee(&tallying), PARTS_SHOWN);
        if (files.count <= FILES_NAMED)
            put_parts(&tallying, "By file:", files, FILES_NAMED);
        if (!tallying.has_subject && tallying.directed)
            buf_puts(&report->caveats, "Money moved between your own accounts, as when a card is "
                                       "paid off, is counted too.\n");
    }
    /* In the sentence itself, since that may be all that a person hears. */
    if (tallying.unread.count > 0)
        buf_printf(&report->sentence, ", leaving out %s whose date or amount could not be read",
                   counted(tallying.unread.count, "row", arena));
    buf_putc(&report->sentence, '.');
    put_unsure(&tallying);
    coverage_describe(ledger, query->periods, &report->caveats, arena);
    put_rows(&tallying, files.count > 1);
    report_finish(report, main_table(&tallying)->path, "Rows that were counted", computed, arena);
}
