#include "agents/inside/compute/statement.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/compute/amounts.h"
#include "agents/inside/compute/dates.h"
#include "agents/inside/compute/headings.h"
#include "agents/inside/compute/wording.h"
#include "base/utf8.h"

enum { NONE = -1, TITLE_BYTES = 600, SECTION_BYTES = 60, DATE_WORDS_MAX = 4, DAYS_AHEAD = 45 };

static const char statement_words[] =
    "statement*|transactions|account activity|kontoauszug*|umsatze|kreditkartenabrechnung|releve*|"
    "extracto*|movimientos|estratto|afschrift*|rekeningafschrift*";

/* These name a date only on paper. In a spreadsheet, "Wert" is more often an amount. */
static const char paper_date_words[] = "buchung|bu tag|buch tag|tag|wert|valuta|trans|post|posting";

/* The columns that a row of headings names. */
struct headings {
    int date, amount;
    bool is_money[GRID_COLUMNS_MAX];
    bool is_one_way[GRID_COLUMNS_MAX];
    bool has_out, has_in, has_balance;
    size_t count;
};

struct statement {
    struct arena *arena;
    struct slice text;
    struct grids grids;
    struct grid *grid; /* that rows are being added to, or NULL */
    struct headings headings;
    const char *title;
    bool is_called_one;
    struct slice above; /* the last line that was no row */
    int dated;          /* the latest full date in the prose, or NO_DAY */
    enum date_order order;
    const char *last_date;
    bool understood; /* the headings of the table at hand, whether or not it is of payments */
    size_t strays;   /* payments under headings that were not understood */
};

static bool read_headings(const struct cells *cells, struct headings *headings, struct arena *arena)
{
    *headings = (struct headings){ .date = NONE, .amount = NONE, .count = cells->count };
    for (size_t i = 0; i < cells->count; i++) {
        struct amount amount;
        struct written_date date;
        if (amount_parse(cells->items[i], &amount) || date_parse(cells->items[i], &date))
            return false;
        const char *folded = folded_text(cells->items[i], arena);
        enum role role = heading_role(folded);
        bool is_date = role == ROLE_DATE || role == ROLE_OTHER_DATE;
        if (i < 2 && word_is(folded, paper_date_words))
            is_date = true;
        if (is_date && headings->date == NONE)
            headings->date = (int)i;
        if (role == ROLE_AMOUNT)
            headings->amount = (int)i;
        headings->is_money[i] = role >= ROLE_TOTAL && role <= ROLE_IN;
        headings->is_one_way[i] = role == ROLE_OUT || role == ROLE_IN;
        headings->has_out |= role == ROLE_OUT;
        headings->has_in |= role == ROLE_IN;
        headings->has_balance |= folded_has(folded, "balance|saldo|solde|kontostand");
    }
    bool has_money = headings->amount != NONE || headings->has_out || headings->has_in;
    return headings->date != NONE && has_money && cells->count >= 3;
}

static struct slice row_with(const struct cells *cells, int column, const char *text,
                             struct arena *arena)
{
    struct buf row = { 0 };
    for (size_t i = 0; i < cells->count; i++) {
        buf_puts(&row, i > 0 ? " | " : "");
        buf_append(&row, (int)i == column ? slice_of(text) : cells->items[i]);
    }
    return slice_of(arena_take(arena, &row));
}

/* Some banks list deposits and withdrawals under a title each, with no signs. */
static enum role role_of_section(struct slice title, struct arena *arena)
{
    if (title.len > SECTION_BYTES)
        return ROLE_UNKNOWN;
    const char *folded = folded_text(title, arena);
    if (folded_has(folded, "credit card|debit card transactions|account|statement"))
        return ROLE_UNKNOWN;
    enum role role = heading_role(folded);
    if (role != ROLE_IN && folded_has(folded, "purchases|checks paid|subtractions|fees"))
        return ROLE_OUT;
    return role;
}

static void start_table(struct statement *self, const struct cells *cells,
                        const struct headings *headings)
{
    struct slice row = row_with(cells, NONE, "", self->arena);
    enum role section = role_of_section(self->above, self->arena);
    bool has_one_amount = headings->amount != NONE && !headings->has_in && !headings->has_out;
    if (has_one_amount && !headings->has_balance && (section == ROLE_IN || section == ROLE_OUT)) {
        const char *heading =
            arena_printf(self->arena, "%s %s", section == ROLE_IN ? "Paid in" : "Paid out",
                         currency_within(cells->items[headings->amount]));
        row = row_with(cells, headings->amount, heading, self->arena);
    }
    self->headings = *headings;
    self->grid = NULL;
    bool is_an_account = headings->has_balance || (headings->has_in && headings->has_out);
    if (!is_an_account && !self->is_called_one)
        return;
    for (size_t i = 0; i < self->grids.count; i++)
        if (slice_equal(self->grids.items[i]->headings, row))
            self->grid = self->grids.items[i]; /* it goes on from another page */
    if (self->grid != NULL)
        return;
    self->grid = arena_alloc(self->arena, sizeof *self->grid);
    *self->grid = (struct grid){ .title = self->title, .headings = row };
    ARENA_PUSH(self->arena, self->grids.items, self->grids.count, self->grid);
}

/* As 06/14/27 or 14.06.27 does. With dashes it is more often a sort code. */
static bool starts_with_short_date(struct slice text)
{
    if (text.len < 8 || text.ptr[2] != text.ptr[5])
        return false;
    return isdigit((uint8_t)text.ptr[7]) && (text.ptr[2] == '/' || text.ptr[2] == '.');
}

static bool has_year(struct slice text)
{
    for (size_t i = 0; i + 4 <= text.len; i++) {
        if (starts_with_short_date(slice_skip(text, i)))
            return true;
        bool century =
            slice_starts(slice_skip(text, i), "20") || slice_starts(slice_skip(text, i), "19");
        if (century && isdigit((uint8_t)text.ptr[i + 2]) && isdigit((uint8_t)text.ptr[i + 3]))
            return true;
    }
    return false;
}

/* The latest date above the rows is the end of the period, or a day soon after it. */
static void note_dates(struct statement *self, struct slice line)
{
    for (size_t start = 0; start < line.len && has_year(line); start++) {
        if (start > 0 && strchr(" :(", line.ptr[start - 1]) == NULL)
            continue;
        size_t words = 0;
        for (size_t end = start + 1; end <= line.len && words < DATE_WORDS_MAX; end++) {
            if (end < line.len && strchr(" );", line.ptr[end]) == NULL)
                continue;
            words++;
            struct slice text = { line.ptr + start, end - start };
            struct written_date date;
            if (!has_year(text) || !date_parse(text, &date))
                continue;
            if (date.days[DAY_FIRST] == NO_DAY)
                self->order = MONTH_FIRST;
            int day = date.days[self->order];
            if (day > self->dated)
                self->dated = day;
        }
    }
}

/* Some banks date only the closing balance, below the rows. */
static void note_dates_anywhere(struct statement *self)
{
    struct slice line;
    for (struct slice rest = self->text; slice_split(&rest, '\n', &line);)
        note_dates(self, line);
}

static const char *with_year(struct slice cell, int year, struct arena *arena)
{
    const char *mark = " ";
    if (slice_ends(cell, "."))
        mark = "";
    else if (memchr(cell.ptr, '/', cell.len) != NULL)
        mark = "/";
    else if (memchr(cell.ptr, '.', cell.len) != NULL)
        mark = ".";
    return arena_printf(arena, "%.*s%s%d", (int)cell.len, cell.ptr, mark, year);
}

/* "28 Dec", in a statement of January, is of the year before. NULL if the cell has no date. */
static const char *full_date(struct statement *self, struct slice cell)
{
    struct written_date date;
    if (date_parse(cell, &date))
        return arena_text(self->arena, cell);
    if (self->dated == NO_DAY || cell.len == 0)
        return NULL;
    int latest = self->dated + DAYS_AHEAD;
    for (int year = date_of(latest).year; year >= date_of(latest).year - 1; year--) {
        const char *text = with_year(cell, year, self->arena);
        if (strpbrk(arena_text(self->arena, cell), "0123456789") == NULL ||
            !date_parse(slice_of(text), &date))
            continue;
        int day = date.days[self->order];
        if (day == NO_DAY)
            day = date.days[self->order == DAY_FIRST ? MONTH_FIRST : DAY_FIRST];
        if (day <= latest)
            return text;
    }
    return NULL;
}

/* One that OCR doubts counts too, so that it is reported as unread. */
static bool has_amount(const struct statement *self, const struct cells *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        struct amount amount;
        if (self->headings.is_money[i] &&
            (amount_parse(cells->items[i], &amount) || slice_ends(cells->items[i], "(?)")))
            return true;
    }
    return false;
}

/* In the columns for money in and money out. One payment fills only one of them. */
static size_t count_payments(const struct statement *self, const struct cells *cells)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        struct amount amount;
        if (self->headings.is_one_way[i] && amount_parse(cells->items[i], &amount))
            count += amount.value != 0;
    }
    return count;
}

/* The row's letters, without its dates and amounts. */
static const char *words_of(const struct cells *cells, struct arena *arena)
{
    struct buf words = { 0 };
    for (size_t i = 0; i < cells->count; i++) {
        struct amount amount;
        if (!amount_parse(cells->items[i], &amount))
            buf_printf(&words, "%.*s ", (int)cells->items[i].len, cells->items[i].ptr);
    }
    return folded_text(slice_of(arena_take(arena, &words)), arena);
}

/* "Total Fitness" and "New Balance Leeds" are shops, so such a word needs another to back it. */
static bool is_a_summary(const char *words)
{
    static const char sure[] =
        "totals|subtotal|sub total|summe|gesamt*|zwischensumme|saldo|ubertrag|"
        "kontostand|totaux|solde|suma|brought forward|carried forward";
    static const char unsure[] = "total|balance|forward|report";
    static const char backing[] =
        "of|for|from|this|on|at|as|in|out|des|du|de|a|b f|c f|page|grand|daily|period|account|"
        "amount|money|paid|payment*|purchase*|credit*|debit*|deposit*|withdraw*|fee*|interest|"
        "charge*|check*|cheque*|transaction*|receipts|spend*|opening|closing|previous|beginning|"
        "ending|starting|statement|available|due|balance forward|total balance";
    if (folded_has(words, sure) || word_is(words, unsure) || word_is(words, "new balance"))
        return true;
    return folded_has(words, unsure) && folded_has(words, backing);
}

/* Banks print a day's date only once. Totals, and balances carried over, have none either. */
static bool is_of_the_same_day(struct statement *self, const struct cells *cells)
{
    if (cells->items[self->headings.date].len > 0 || self->last_date == NULL)
        return false;
    const char *words = words_of(cells, self->arena);
    bool has_letters = false;
    for (const char *at = words; *at != '\0'; at++)
        has_letters |= isalpha((uint8_t)*at) || (uint8_t)*at >= 0x80;
    return has_letters && !is_a_summary(words);
}

static void add_row(struct statement *self, const struct cells *cells, struct grid_row row)
{
    struct slice cell = cells->items[self->headings.date];
    const char *date = full_date(self, cell);
    if (date != NULL)
        self->last_date = date;
    if (date == NULL && !has_amount(self, cells)) {
        /* A balance that is brought forward shows which way the next payment went. */
        if (cell.len == 0 && self->headings.has_balance && self->grid->count == 0)
            ARENA_PUSH(self->arena, self->grid->rows, self->grid->count, row);
        return;
    }
    if (count_payments(self, cells) > 1 && is_a_summary(words_of(cells, self->arena)))
        return; /* the totals, even if they have a date */
    if (date == NULL && is_of_the_same_day(self, cells))
        date = self->last_date;
    if (date == NULL && cell.len > 0 && !isdigit((uint8_t)cell.ptr[0]) &&
        strpbrk(arena_text(self->arena, cell), "0123456789") == NULL)
        return; /* a total, or a row of some other table */
    if (date != NULL)
        row.text = row_with(cells, self->headings.date, date, self->arena);
    ARENA_PUSH(self->arena, self->grid->rows, self->grid->count, row);
}

static bool is_a_day(struct slice cell, struct arena *arena)
{
    const size_t shortest = strlen("1 May");
    const int leap_year = 2024; /* in which any day and month is a date */
    struct written_date date;
    struct amount amount;
    if (date_parse(cell, &date))
        return true;
    if (cell.len < shortest || (amount_parse(cell, &amount) && !slice_ends(cell, ".")))
        return false;
    return date_parse(slice_of(with_year(cell, leap_year, arena)), &date);
}

/* It has a day in one of its first cells, and then an amount with cents. */
static bool is_like_a_payment(const struct cells *cells, struct arena *arena)
{
    if (cells->count < 3)
        return false;
    for (size_t i = 1; i < cells->count; i++) {
        struct amount amount;
        if (amount_parse(cells->items[i], &amount) && amount.decimals == 2)
            return is_a_day(cells->items[0], arena) || is_a_day(cells->items[1], arena);
    }
    return false;
}

/* Words in every cell, and not as many cells as the table above has. */
static bool has_other_headings(const struct statement *self, const struct cells *cells)
{
    if (cells->count < 3 || cells->count == self->headings.count)
        return false;
    for (size_t i = 0; i < cells->count; i++)
        if (cells->items[i].len == 0 ||
            strpbrk(arena_text(self->arena, cells->items[i]), "0123456789") != NULL)
            return false;
    return true;
}

/* Words alone, in several columns, head a table that holds no payments. */
static bool heads_another_table(const struct cells *cells, struct slice line, struct arena *arena)
{
    size_t known = 0;
    for (size_t i = 0; i < line.len; i++)
        if (isdigit((uint8_t)line.ptr[i]))
            return false;
    for (size_t i = 0; i < cells->count; i++)
        known += heading_role(folded_text(cells->items[i], arena)) != ROLE_UNKNOWN;
    return known >= 2 && cells->items[0].len > 0;
}

static void take_line(struct statement *self, struct grid_row row)
{
    struct cells cells;
    struct headings headings;
    cells_of(row.text, &cells);
    if (cells.count > 1 && read_headings(&cells, &headings, self->arena)) {
        if (self->grids.count == 0 && self->dated == NO_DAY)
            note_dates_anywhere(self);
        start_table(self, &cells, &headings);
        self->understood = true;
    } else if (self->grids.count == 0) {
        note_dates(self, row.text);
    } else if (cells.count > 1 && heads_another_table(&cells, row.text, self->arena)) {
        self->grid = NULL;
    } else if (has_other_headings(self, &cells)) {
        self->grid = NULL;
        self->understood = false;
    } else if (self->grid != NULL && cells.count > 2) {
        add_row(self, &cells, row);
    }
    if (!self->understood && is_like_a_payment(&cells, self->arena))
        self->strays++;
    if (cells.count == 1)
        self->above = row.text;
}

/* Whether 03/14, or the like, shows that the month comes first. */
static bool has_month_first(const char *text)
{
    for (const char *at = strchr(text, '\n'); at != NULL; at = strchr(at + 1, '\n')) {
        char *end;
        if (!isdigit((uint8_t)at[1]) || strtol(at + 1, &end, 10) > 12 || *end != '/')
            continue;
        if (strtol(end + 1, NULL, 10) > 12)
            return true;
    }
    return false;
}

bool statement_is_named(struct slice text, struct arena *arena)
{
    return folded_has(folded_text(text, arena), statement_words);
}

static bool is_called_a_statement(const char *path, const char *text, struct arena *arena)
{
    return statement_is_named(utf8_prefix(slice_of(text), 2 * KIB), arena) ||
           statement_is_named(slice_of(basename(path)), arena);
}

static const char *doubts_about(const char *name, const char *text, struct arena *arena)
{
    struct buf doubts = { 0 };
    if (strstr(text, "not read: ") != NULL)
        buf_printf(&doubts, "A part of %s was not read, and is not counted.\n", name);
    if (strstr(text, "[Read from a picture") != NULL)
        buf_printf(&doubts, "%s was read from a picture, so check its figures.\n", name);
    return arena_take(arena, &doubts);
}

struct grids statement_grids(const char *path, const char *text, bool *left_out,
                             struct arena *arena)
{
    struct statement self = { .arena = arena, .dated = NO_DAY, .above = slice_of("") };
    self.text = slice_of(text);
    self.order = has_month_first(text) ? MONTH_FIRST : DAY_FIRST;
    self.is_called_one = is_called_a_statement(path, text, arena);
    struct slice title = utf8_prefix(slice_of(text), TITLE_BYTES);
    const char *first_bar = memchr(title.ptr, '|', title.len);
    if (first_bar != NULL)
        title.len = (size_t)(first_bar - title.ptr);
    self.title = folded_text(title, arena);

    struct slice rest = slice_of(text);
    struct slice line;
    for (uint32_t number = 1; slice_split(&rest, '\n', &line); number++)
        if (slice_trim(line).len > 0)
            take_line(&self, (struct grid_row){ slice_trim(line), number });

    *left_out = self.strays >= 2 || (self.strays == 1 && self.is_called_one);
    struct grids filled = { 0 };
    for (size_t i = 0; i < self.grids.count; i++)
        if (self.grids.items[i]->count > 0)
            ARENA_PUSH(arena, filled.items, filled.count, self.grids.items[i]);
    for (size_t i = 0; i < filled.count; i++)
        filled.items[i]->doubts = doubts_about(basename(path), text, arena);
    return filled;
}
