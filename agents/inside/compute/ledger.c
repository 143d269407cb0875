#include "agents/inside/compute/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "agents/inside/compute/overlap.h"

enum { TABLES_NAMED = 3 };

static const char plan_words[] = "budget*|forecast*|plan|planned|estimate*|quote*|presupuesto*";

void ledger_add(struct ledger *ledger, const char *path, const char *text, struct arena *arena)
{
    ledger_add_grids(ledger, path, grids_of(text, arena), arena);
}

void ledger_add_grids(struct ledger *ledger, const char *path, struct grids grids,
                      struct arena *arena)
{
    for (size_t i = 0; i < grids.count; i++) {
        struct table *table = table_open(path, grids.items[i], arena);
        ARENA_PUSH(arena, ledger->tables, ledger->count, table);
    }
}

/* A column of figures, other than the table's money, whose heading has the term. */
static int column_named(const struct table *table, const struct term *term)
{
    const struct layout *layout = &table->layout;
    for (int i = 0; i < layout->count && !term->excluded && !term->names_account; i++) {
        const struct column *column = &layout->columns[i];
        bool of_money = (i == layout->amount && !layout->amount_guessed) || i == layout->paid_in;
        if (!of_money && column_is_summable(column) && term_within(term, column->folded))
            return i;
    }
    return NO_COLUMN;
}

static void list_items(struct ledger *ledger, struct arena *arena)
{
    ledger->items = (struct items){ 0 };
    for (size_t i = 0; i < ledger->count; i++) {
        struct table *table = ledger->tables[i];
        table->number = i;
        for (size_t j = 0; j < table->count; j++)
            ARENA_PUSH(arena, ledger->items.items, ledger->items.count, &table->entries[j].item);
    }
}

static bool read_named_column(struct ledger *ledger, const struct term *term, struct arena *arena)
{
    size_t kept = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        struct table *table = ledger->tables[i];
        int column = column_named(table, term);
        if (column == NO_COLUMN)
            continue;
        table_read(table, column, arena);
        ledger->measure = arena_text(arena, table->layout.columns[column].heading);
        ledger->tables[kept++] = table;
    }
    if (kept > 0)
        ledger->count = kept;
    return kept > 0;
}

static bool has_money(const struct table *table)
{
    return table->layout.amount != NO_COLUMN || table->layout.paid_in != NO_COLUMN;
}

/* Whether a table of money has the term in a row: "fuel" then means those, not a budget's column.
 */
static bool names_a_payee(const struct ledger *ledger, const struct term *term)
{
    for (size_t i = 0; i < ledger->count; i++)
        for (size_t j = 0; j < ledger->tables[i]->count; j++)
            if (term_names(term, ledger->tables[i]->entries[j].item.words))
                return true;
    return false;
}

static bool keep_tables_about(struct ledger *ledger, const struct term *term)
{
    size_t kept = 0;
    for (size_t i = 0; i < ledger->count; i++)
        if (term_within(term, ledger->tables[i]->about))
            ledger->tables[kept++] = ledger->tables[i];
    if (kept > 0)
        ledger->count = kept;
    return kept > 0;
}

static void narrow_to_account(struct ledger *ledger, struct query *query, struct arena *arena)
{
    for (size_t i = query->term_count; i-- > 0;) {
        struct term term = query->terms[i];
        if (!term.names_account || term.excluded)
            continue;
        /* A file may be called "card" or "current", where the person says more. */
        struct term shorter = term;
        if (folded_has(term.word, "card"))
            shorter.word = "card";
        else
            shorter.word = arena_text(arena, (struct slice){ term.word, strcspn(term.word, " ") });
        if (!keep_tables_about(ledger, &shorter))
            buf_printf(&ledger->caveats,
                       "No file is called \"%.*s\", so this is not of that account alone.\n",
                       (int)term.source.len, term.source.ptr);
        subject_drop(query, i);
    }
}

void ledger_read(struct ledger *ledger, struct query *query, struct arena *arena)
{
    narrow_to_account(ledger, query, arena);
    for (size_t i = 0; i < ledger->count && !query->needs_column; i++)
        if (has_money(ledger->tables[i]))
            table_read(ledger->tables[i], NO_COLUMN, arena);
    for (size_t i = 0; i < query->term_count && ledger->measure == NULL; i++) {
        const struct term *term = &query->terms[i];
        bool named = false;
        for (size_t j = 0; j < ledger->count && !named; j++)
            named = column_named(ledger->tables[j], term) != NO_COLUMN;
        if (named && !names_a_payee(ledger, term) && read_named_column(ledger, term, arena))
            subject_drop(query, i);
    }
    size_t kept = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        struct table *table = ledger->tables[i];
        /* Its rows are all unread, and are reported as such if they are the ones asked for. */
        if (table->entries == NULL && table->layout.date != NO_COLUMN && !query->needs_column)
            table_read(table, NO_COLUMN, arena);
        if (table->count > 0)
            ledger->tables[kept++] = table;
    }
    ledger->count = kept;
    list_items(ledger, arena);
}

void ledger_narrow(struct ledger *ledger, struct query *query, struct arena *arena)
{
    struct query named = { 0 };
    for (size_t i = 0; i < query->term_count;) {
        const struct term *term = &query->terms[i];
        bool about = false;
        for (size_t j = 0; j < ledger->count && !about; j++)
            about = term_within(term, ledger->tables[j]->about);
        if (term->excluded || !about || names_a_payee(ledger, term)) {
            i++;
            continue;
        }
        keep_tables_about(ledger, term);
        named.terms[named.term_count++] = *term;
        subject_drop(query, i);
    }
    if (named.term_count == 0)
        return;
    ledger->whole = subject_text(&named, false, arena);
    list_items(ledger, arena);
}

/* A record of what happened, as against a plan or a list of prices. */
static bool is_a_record(const struct table *table)
{
    if (table->covers.first == NO_DAY)
        return false;
    if (table->layout.balance != NO_COLUMN || table->directed)
        return true;
    return !folded_has(table->about, plan_words);
}

static bool in_periods(const struct entry *entry, struct periods periods)
{
    /* One with no date is reported as unread. */
    if (periods.count == 0 || entry->day == NO_DAY)
        return true;
    for (size_t i = 0; i < periods.count; i++)
        if (period_holds(periods.items[i], entry->day))
            return true;
    return false;
}

struct entries ledger_chosen(struct ledger *ledger, struct periods periods, struct buf *caveats,
                             struct arena *arena)
{
    bool records = false;
    for (size_t i = 0; i < ledger->count; i++)
        if (is_a_record(ledger->tables[i]) && table_has_chosen(ledger->tables[i]))
            records = true;
    struct entries chosen = { 0 };
    size_t set_aside = 0;
    /* With no subject every table is chosen, and most were never statements. */
    bool named = false;
    for (size_t i = 0; i < ledger->items.count && !named; i++)
        named = !ledger->items.items[i]->chosen;
    for (size_t i = 0; i < ledger->count; i++) {
        struct table *table = ledger->tables[i];
        if (records && !is_a_record(table)) {
            bool was_dated = table->layout.date != NO_COLUMN;
            if ((!named && !was_dated) || !table_has_chosen(table))
                continue;
            set_aside++;
            if (set_aside <= TABLES_NAMED)
                buf_printf(caveats,
                           "%s was left out: it is a plan, or has no dates that can be "
                           "read.\n",
                           table->name);
            continue;
        }
        for (size_t j = 0; j < table->count; j++) {
            struct entry *entry = &table->entries[j];
            if (entry->item.chosen && in_periods(entry, periods))
                ARENA_PUSH(arena, chosen.items, chosen.count, entry);
        }
    }
    overlap_remove(ledger, &chosen, caveats);
    return chosen;
}
