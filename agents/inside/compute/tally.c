#include "agents/inside/compute/tally.h"

#include "agents/inside/compute/coverage.h"
#include "agents/inside/compute/parts.h"
#include "agents/inside/compute/tally_sentence.h"
#include "base/utf8.h"

/* A result is read by a small model, so each of its lists is kept short. */
enum {
    PAYEES_SHOWN = 12,
    MONTHS_SHOWN = 24,
    FILES_NAMED = 3,
    UNSURE_NAMED = 3,
    UNREAD_SHOWN = RESULT_LINES_MAX / 10, /* most of the lines are kept for what was counted */
    ROW_BYTES_SHOWN = 160,
    NAME_BYTES_SHOWN = 80,
};

/* " (12 rows of a.csv and b.csv)" */
static void put_origin(struct tallying *tallying, struct parts files)
{
    struct arena *arena = tallying->arena;
    struct buf *out = &tallying->report.sentence;
    buf_printf(out, " (%s of ", counted(tallying->counted.count, "row", arena));
    if (files.count > FILES_NAMED) {
        buf_printf(out, "%zu files", files.count);
    } else {
        for (size_t i = 0; i < files.count; i++) {
            if (i > 0)
                buf_puts(out, " and ");
            buf_puts(out, files.items[i]->name);
        }
    }
    buf_puts(out, ")");
}

static void put_refunds(struct tallying *tallying, const struct totals *totals)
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
}

/* A file that names no currency is often in that of the other files, but that is only a guess. */
static void put_total_if_same_currency(struct tallying *tallying, const struct sums *one,
                                       const struct sums *other)
{
    const char *named;
    if (one->currency[0] == '\0')
        named = other->currency;
    else if (other->currency[0] == '\0')
        named = one->currency;
    else
        return;
    int64_t both = one->forth - one->back;
    if (!amount_add(&both, other->forth - other->back))
        return;
    buf_printf(&tallying->report.caveats,
               " If the amounts that name none are in %s too, the total is %s.", named,
               figure_text(tallying, both, named));
}

static void put_currencies(struct tallying *tallying, const struct totals *totals)
{
    if (totals->count < 2)
        return;
    buf_puts(&tallying->report.caveats, "Currencies are kept apart.");
    if (totals->count == 2)
        put_total_if_same_currency(tallying, &totals->of[0], &totals->of[1]);
    buf_putc(&tallying->report.caveats, '\n');
}

/* The total in its parts, so that a payee or a file that does not belong can be seen. */
static void put_breakdown(struct tallying *tallying, struct parts files)
{
    const struct query *query = tallying->query;
    if (query->grouping == BY_MONTH && query->operation != AVERAGE)
        put_parts(tallying, "By month:", parts_by_month(tallying), MONTHS_SHOWN);
    else if (tallying->has_subject || query->grouping == BY_PAYEE)
        put_parts(tallying, "By payee:", parts_by_payee(tallying), PAYEES_SHOWN);
    if (files.count <= FILES_NAMED)
        put_parts(tallying, "By file:", files, FILES_NAMED);
}

/* "2025-03-14 | OAK VETS | 34.40" */
static void put_row(const struct tallying *tallying, const struct entry *entry, bool several_files,
                    struct buf *line)
{
    if (entry->day != NO_DAY)
        buf_printf(line, "%s | ", day_iso_text(entry->day, tallying->arena));
    if (entry->item.name.len > 0) {
        struct slice name = utf8_prefix(entry->item.name, NAME_BYTES_SHOWN);
        buf_printf(line, "%.*s | ", (int)name.len, name.ptr);
    }
    int64_t size = entry_size(tallying, entry);
    buf_puts(line, figure_text(tallying, size, entry->currency));
    if (several_files)
        buf_printf(line, " | %s", entry->table->name);
}

static void put_rows(struct tallying *tallying, bool several_files)
{
    struct report *report = &tallying->report;
    for (size_t i = 0; i < tallying->unread.count && i < UNREAD_SHOWN; i++) {
        const struct entry *entry = tallying->unread.items[i];
        const char *line =
            arena_printf(tallying->arena, "Not counted, from %s: %.*s", entry->table->name,
                         (int)entry->row.text.len, entry->row.text.ptr);
        report_line(report, line);
    }
    for (size_t i = 0; i < tallying->counted.count; i++) {
        struct buf line = { 0 };
        if (report_has_room(report)) /* or else the line is only counted */
            put_row(tallying, tallying->counted.items[i], several_files, &line);
        report_line(report, buf_text(&line));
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
        const char *way = entry->value < 0 ? "in" : "out";
        struct slice row = utf8_prefix(entry->row.text, ROW_BYTES_SHOWN);
        buf_printf(&tallying->report.caveats, "Only guessed to be money %s, in %s: %.*s\n", way,
                   entry->table->name, (int)row.len, row.ptr);
    }
}

/* The one that is cited as the source of the result. */
static const struct table *main_table(const struct tallying *tallying)
{
    if (tallying->counted.count > 0)
        return tallying->counted.items[tallying->counted.count - 1]->table;
    struct items items = tallying->ledger->items;
    for (size_t i = 0; i < items.count; i++) {
        const struct entry *entry = (const struct entry *)items.items[i];
        if (entry->item.chosen)
            return entry->table;
    }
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
        buf_printf(&report->sentence, "No rows were counted%s", tally_scope_text(&tallying));
    } else {
        tally_put_result(&tallying, &totals);
        put_origin(&tallying, files);
        put_refunds(&tallying, &totals);
        put_currencies(&tallying, &totals);
        put_breakdown(&tallying, files);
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
    const char *path = main_table(&tallying)->path;
    report_finish(report, path, "Rows that were counted", computed, arena);
}
