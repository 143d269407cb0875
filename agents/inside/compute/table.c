#include "agents/inside/compute/table.h"

#include <stdlib.h>
#include <string.h>

#include "agents/inside/compute/notation.h"
#include "agents/inside/compute/signs.h"
#include "agents/inside/compute/wording.h"

static const char total_words[] = "total|totals|subtotal|sub total|grand total|sum|summe|gesamt*|"
                                  "zwischensumme|sous total|totaux|suma|totale|average";
static const char balance_words[] =
    "balance|opening balance|closing balance|previous balance|new balance|starting balance|"
    "beginning balance|ending balance|statement balance|balance brought forward|"
    "balance carried forward|balance forward|balance b f|balance c f|brought forward|"
    "carried forward|saldo|anfangssaldo|endsaldo|alter saldo|neuer saldo|kontostand|ubertrag|"
    "alter kontostand|neuer kontostand|solde|ancien solde|nouveau solde|solde initial|solde final|"
    "saldo inicial|saldo final|saldo anterior";
static const char dated_balance_words[] =
    "balance as|balance on|balance at|beginning balance|"
    "ending balance|opening balance|closing balance|"
    "solde au|saldo am|saldo per|kontostand am|kontostand vom";
static const char void_words[] = "declined|reverted|failed|cancelled|canceled|denied|void|"
                                 "abgelehnt|storniert|refuse|annule|rechazado|anulado";
struct reading {
    struct table *table;
    struct notation notation;
    struct arena *arena;
    int amount, paid_in;  /* columns */
    const char *currency; /* that the heading names */
    bool text[GRID_COLUMNS_MAX];
    enum direction *marks;    /* for each entry: what CR, DR or a column says of it */
    int64_t section, overall; /* the sums since the last totals row, and since the top */
    size_t section_rows;
    struct buf caveats;
};

struct table *table_open(const char *path, const struct grid *grid, struct arena *arena)
{
    struct table *table = arena_alloc(arena, sizeof *table);
    const char *slash = strrchr(path, '/');
    table->path = path;
    table->grid = grid;
    table->name = slash != NULL ? slash + 1 : path;
    if (grid->sheet != NULL)
        table->name = arena_printf(arena, "%s (sheet %s)", table->name, grid->sheet);
    /* The folder that it is in says something of it; those above say the same of every file. */
    const char *folder = slash != NULL ? slash : path;
    while (folder > path && folder[-1] != '/')
        folder--;
    const char *about =
        arena_printf(arena, "%s %s %s", folder, grid->sheet ? grid->sheet : "", grid->title);
    table->about = folded_text(slice_of(about), arena);
    layout_of(grid, &table->layout, arena);
    return table;
}

static struct slice cell_at(const struct cells *cells, int column)
{
    return column == NO_COLUMN ? slice_of("") : cells->items[column];
}

static bool is_blank(struct slice cell)
{
    return cell.len == 0 || slice_equal(cell, slice_of("-")) || slice_equal(cell, slice_of("–"));
}

/* Adds the column's amount to the entry, turned if that column has its amounts below zero. */
static void add_cell(struct reading *reading, const struct cells *cells, int column, int sign,
                     struct entry *entry)
{
    struct slice cell = cell_at(cells, column);
    struct amount amount;
    if (is_blank(cell))
        return;
    if (!notation_amount(&reading->notation, cell, &amount)) {
        entry->state = ENTRY_UNREAD;
        return;
    }
    const struct column *about = &reading->table->layout.columns[column];
    bool one_way = reading->paid_in != NO_COLUMN || about->role == ROLE_OUT;
    if (one_way && about->negatives * 2 > about->amounts)
        sign = -sign;
    entry->value += sign * amount.value;
    if (amount.currency[0] != '\0')
        entry->currency = amount.currency;
    if (amount.decimals > reading->table->decimals)
        reading->table->decimals = amount.decimals < 2 ? amount.decimals : 2;
    reading->marks[reading->table->count] = amount.marked;
}

static void read_words(struct reading *reading, const struct cells *cells, struct entry *entry)
{
    const struct layout *layout = &reading->table->layout;
    struct buf text = { 0 };
    for (int i = 0; i < (int)cells->count; i++) {
        /* "Total" may stand where the date does. */
        if (!reading->text[i] && (i != layout->date || entry->day != NO_DAY))
            continue;
        buf_append(&text, cells->items[i]);
        buf_putc(&text, ' ');
        if (word_is(layout->columns[i].folded, "state|status|statut|etat|estado") &&
            word_is(folded_text(cells->items[i], reading->arena), void_words))
            entry->state = ENTRY_VOID;
    }
    entry->item.words = folded_text(buf_slice(&text), reading->arena);
    buf_free(&text);
    entry->item.category = cell_at(cells, layout->category);
    entry->item.name = cell_at(cells, layout->payee);
    if (entry->item.name.len == 0)
        entry->item.name = cell_at(cells, layout->description);
    if (entry->item.name.len == 0)
        entry->item.name = entry->item.category;
}

static const char *currency_of(struct reading *reading, const struct cells *cells)
{
    struct slice cell = cell_at(cells, reading->table->layout.currency);
    if (!reading->table->is_money)
        return "";
    if (reading->currency[0] != '\0' || cell.len == 0)
        return reading->currency;
    const char *currency = currency_named(cell);
    return currency != NULL ? currency : arena_text(reading->arena, cell);
}

/* TOTAL also sells fuel, so a row with a date is a total only if it is the sum of those above. */
static bool is_summary(struct reading *reading, const struct entry *entry)
{
    bool dated = entry->day != NO_DAY;
    bool table_has_dates = reading->table->layout.date != NO_COLUMN;
    int64_t size = llabs(entry->value);
    bool adds_up = size == llabs(reading->section) && reading->section_rows > 1;
    if (size == llabs(reading->overall) && reading->table->count > 1)
        adds_up = true;
    if (folded_has(entry->item.words, total_words)) {
        if (adds_up || (!dated && table_has_dates))
            return true;
        if (!dated && folded_starts(entry->item.words, total_words))
            return true;
    }
    if (!dated && entry->item.words[0] == '\0' && (adds_up || table_has_dates))
        return true;
    if (!folded_has(entry->item.words, balance_words))
        return false;
    const char *payee = folded_text(entry->item.name, reading->arena);
    if (word_is(payee, balance_words) && !(dated && word_is(payee, "new balance")))
        return true;
    return folded_starts(payee, dated_balance_words) || (!dated && table_has_dates);
}

static void read_row(struct reading *reading, struct grid_row row)
{
    struct table *table = reading->table;
    const struct layout *layout = &table->layout;
    struct cells cells;
    cells_of(row.text, &cells);
    struct entry entry = { .table = table, .row = row };
    entry.day = notation_day(&reading->notation, cell_at(&cells, layout->date));
    entry.currency = currency_of(reading, &cells);
    reading->marks[table->count] = EITHER_WAY;
    add_cell(reading, &cells, reading->amount, 1, &entry);
    add_cell(reading, &cells, reading->paid_in, -1, &entry);
    if (is_blank(cell_at(&cells, reading->amount)) && is_blank(cell_at(&cells, reading->paid_in))) {
        if (entry.day == NO_DAY && (layout->date != NO_COLUMN || cells.count == 1))
            return; /* a remark, or the title of a section */
        entry.state = ENTRY_UNREAD;
    }
    /* A comma in a name that was not quoted has moved the cells along. */
    if (layout->headed > 1 && cells.count > layout->headed &&
        layout->columns[cells.count - 1].filled * 2 < layout->columns[layout->headed - 1].filled)
        entry.state = ENTRY_UNREAD;
    read_words(reading, &cells, &entry);
    if (entry.state == ENTRY_UNREAD)
        entry.item.words = folded_text(row.text, reading->arena);
    if (is_summary(reading, &entry)) {
        reading->section = 0;
        reading->section_rows = 0;
        return;
    }
    struct amount fee;
    if (table->is_money && amount_parse(cell_at(&cells, layout->fee), &fee))
        entry.has_fee = fee.value != 0;
    if (reading->marks[table->count] == EITHER_WAY && layout->direction != NO_COLUMN)
        reading->marks[table->count] = direction_named(cells.items[layout->direction]);
    /* These only find totals rows, so a sum that is too large may as well start again. */
    if (!amount_add(&reading->section, entry.value))
        reading->section = 0;
    if (!amount_add(&reading->overall, entry.value))
        reading->overall = 0;
    reading->section_rows++;
    table->entries[table->count++] = entry;
}

/* Where only one currency is ever named, and on most rows, the other rows are in it too. */
static void spread_currency(struct table *table)
{
    const char *only = "";
    size_t named = 0;
    for (size_t i = 0; i < table->count; i++) {
        const char *currency = table->entries[i].currency;
        if (currency[0] == '\0')
            continue;
        if (named > 0 && strcmp(currency, only) != 0)
            return;
        only = currency;
        named++;
    }
    for (size_t i = 0; i < table->count && named * 2 > table->count; i++)
        table->entries[i].currency = only;
}

static void find_cover(struct table *table)
{
    table->covers = (struct period){ NO_DAY, NO_DAY };
    for (size_t i = 0; i < table->count; i++) {
        int day = table->entries[i].day;
        if (day != NO_DAY && (table->covers.first == NO_DAY || day < table->covers.first))
            table->covers.first = day;
        if (day > table->covers.last)
            table->covers.last = day;
    }
}

static void note_guessed_column(struct reading *reading)
{
    const struct table *table = reading->table;
    struct slice heading = table->layout.columns[reading->amount].heading;
    if (heading.len > 0)
        buf_printf(&reading->caveats, "In %s, the amounts are from the column \"%.*s\".\n",
                   table->name, (int)heading.len, heading.ptr);
    else
        buf_printf(&reading->caveats, "%s has no headings; column %d was taken for the amounts.\n",
                   table->name, reading->amount + 1);
}

void table_read(struct table *table, int column, struct arena *arena)
{
    const struct grid *grid = table->grid;
    const struct layout *layout = &table->layout;
    struct reading reading = { .table = table, .arena = arena, .currency = "" };
    table->is_money = column == NO_COLUMN;
    table->directed = false;
    table->decimals = 0;
    table->count = 0;
    reading.amount = table->is_money ? layout->amount : column;
    reading.paid_in = table->is_money ? layout->paid_in : NO_COLUMN;
    if (reading.amount != NO_COLUMN)
        reading.currency = currency_within(layout->columns[reading.amount].heading);
    for (int i = 0; i < layout->count; i++)
        reading.text[i] = column_is_text(&layout->columns[i]) && i != layout->date;
    reading.notation = notation_of(grid, layout->date, reading.amount, reading.paid_in);
    if (grid->doubts != NULL)
        buf_puts(&reading.caveats, grid->doubts);
    notation_doubts(&reading.notation, table->name, &reading.caveats);
    reading.marks = xcalloc(grid->count + 1, sizeof *reading.marks);
    table->entries = arena_alloc(arena, grid->count * sizeof *table->entries);
    for (size_t i = 0; i < grid->count; i++)
        if (!slice_equal(grid->rows[i].text, grid->headings))
            read_row(&reading, grid->rows[i]);
    if (table->is_money) {
        table->decimals = 2;
        signs_settle(table, reading.marks, &reading.caveats);
        if (layout->amount_guessed && reading.amount != NO_COLUMN)
            note_guessed_column(&reading);
    }
    spread_currency(table);
    find_cover(table);
    table->caveats = arena_take(arena, &reading.caveats);
    free(reading.marks);
}

bool table_has_chosen(const struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->entries[i].item.chosen)
            return true;
    return false;
}
