#include "agents/inside/compute/signs.h"

#include <stdlib.h>

#include "agents/inside/compute/balances.h"

/* Rows that are nearly always money coming in, which show what a sign means in a file. */
static const char incoming_words[] =
    "salary|payroll|wages|refund|thank you|thankyou|payment received|interest paid|interest earned|"
    "gross interest|direct dep*|gehalt|lohn|gutschrift|erstattung|salaire|remboursement|nomina|"
    "devolucion";
static const char card_words[] = "card|creditcard|visa|mastercard|amex|kreditkarte|carte|tarjeta";
/* The top of a bank's statement may name its debit card, so a debt needs surer words. */
static const char debt_words[] =
    "credit card|creditcard|card statement|amex|kreditkarte*|credit limit|"
    "minimum payment";
static const char savings_words[] = "saving*|spar*|tagesgeld*|epargne|livret|ahorro*";

struct signs {
    size_t above, below;                   /* zero */
    size_t incoming_above, incoming_below; /* of the rows that look like money coming in */
    size_t marked_out, marked_in;
};

static struct signs count_signs(const struct table *table, const enum direction *marks)
{
    struct signs signs = { 0 };
    for (size_t i = 0; i < table->count; i++) {
        const struct entry *entry = &table->entries[i];
        if (entry->state != ENTRY_READ)
            continue;
        signs.above += entry->value > 0;
        signs.below += entry->value < 0;
        signs.marked_out += marks[i] == MONEY_OUT;
        signs.marked_in += marks[i] == MONEY_IN;
        if (marks[i] == MONEY_IN || folded_has(entry->item.words, incoming_words)) {
            signs.incoming_above += entry->value > 0;
            signs.incoming_below += entry->value < 0;
        }
    }
    return signs;
}

/* Banks write spending below zero; many cards, and people's own lists, write it above. */
static bool spending_is_above_zero(const struct table *table, struct signs signs)
{
    if (signs.above == 0)
        return false;
    if (signs.incoming_above != signs.incoming_below)
        return signs.incoming_below > signs.incoming_above;
    if (signs.above <= signs.below)
        return false;
    if (folded_has(table->about, savings_words))
        return false;
    if (table->layout.balance == NO_COLUMN || folded_has(table->about, card_words))
        return true;
    /* With a balance it is a bank's, unless it has a card's many purchases to each repayment. */
    return signs.above >= 20 && signs.above >= 5 * signs.below;
}

/* Amounts without signs, where CR, DR or a column tells the direction. */
static void follow_marks(struct table *table, const enum direction *marks, struct signs signs)
{
    for (size_t i = 0; i < table->count; i++) {
        enum direction direction = marks[i];
        if (direction == EITHER_WAY && table->layout.direction != NO_COLUMN) {
            if (folded_has(table->entries[i].item.words, incoming_words))
                direction = MONEY_IN;
        } else if (direction == EITHER_WAY && signs.marked_in == 0) {
            direction = MONEY_IN; /* only the debits are marked */
        }
        if (direction == MONEY_IN)
            table->entries[i].value = -table->entries[i].value;
    }
}

static bool looks_incoming(const struct entry *entry)
{
    return folded_has(entry->item.words, incoming_words);
}

/* How the payments moved the balance. */
struct moves {
    size_t up, down;
    size_t incoming_up, incoming_down; /* of the rows that look like money coming in */
};

static struct moves count_moves(const struct table *table)
{
    struct moves moves = { 0 };
    enum direction *directions = balances_directions(table, false);
    for (size_t i = 0; i < table->count; i++) {
        bool incoming = looks_incoming(&table->entries[i]);
        if (directions[i] == MONEY_IN) {
            moves.up++;
            moves.incoming_up += incoming;
        } else if (directions[i] == MONEY_OUT) {
            moves.down++;
            moves.incoming_down += incoming;
        }
    }
    free(directions);
    return moves;
}

/* A card's balance is what is owed, so a repayment lowers it. */
static bool balance_is_debt(const struct table *table, struct moves moves)
{
    if (moves.incoming_up != moves.incoming_down)
        return moves.incoming_down > moves.incoming_up;
    return moves.up > moves.down && folded_has(table->about, debt_words);
}

/* Amounts without signs, beside a running balance. False if that tells nothing. */
static bool follow_balance(struct table *table, const enum direction *marks, struct buf *caveats)
{
    struct moves moves = count_moves(table);
    if (moves.up + moves.down == 0)
        return false;
    bool is_debt = balance_is_debt(table, moves);
    /* One that only rises may as well be the running total of a list of costs. */
    bool only_rises = moves.down == 0 && moves.incoming_up == 0;
    if (only_rises && !is_debt && !folded_has(table->about, savings_words))
        return false;
    enum direction *directions = balances_directions(table, is_debt);
    bool used = false;
    for (size_t i = 0; i < table->count; i++) {
        struct entry *entry = &table->entries[i];
        enum direction direction = marks[i];
        if (direction == EITHER_WAY) {
            direction = directions[i];
            used = true;
        }
        if (direction == EITHER_WAY) {
            entry->way_unknown = true;
            direction = looks_incoming(entry) ? MONEY_IN : MONEY_OUT;
        }
        if (direction == MONEY_IN)
            entry->value = -entry->value;
    }
    free(directions);
    if (used)
        buf_printf(caveats, "In %s, amounts that %s the balance were taken to be spending.\n",
                   table->name, is_debt ? "raise" : "lower");
    return true;
}

static void settle_unsigned(struct table *table, const enum direction *marks, struct signs signs,
                            struct buf *caveats)
{
    bool has_balance = table->layout.balance != NO_COLUMN;
    bool has_marks = signs.marked_out + signs.marked_in > 0;
    /* CR or DR tells of the amounts without it too. A column's "Transfer" tells nothing. */
    bool marks_tell_all = has_marks && table->layout.direction == NO_COLUMN;
    if (has_balance && !marks_tell_all && follow_balance(table, marks, caveats))
        return;
    if (has_marks) {
        follow_marks(table, marks, signs);
        return;
    }
    /* A plain list is of one kind, unless it has a balance, or wages among other things. */
    table->directed = false;
    bool is_mixed = signs.incoming_above < signs.above;
    for (size_t i = 0; i < table->count; i++) {
        struct entry *entry = &table->entries[i];
        entry->way_unknown = has_balance || (is_mixed && looks_incoming(entry));
    }
}

void signs_settle(struct table *table, const enum direction *marks, struct buf *caveats)
{
    table->directed = true;
    if (table->layout.paid_in != NO_COLUMN || table->layout.amount == NO_COLUMN ||
        table->layout.columns[table->layout.amount].role == ROLE_OUT)
        return;
    struct signs signs = count_signs(table, marks);
    if (signs.below == 0) {
        settle_unsigned(table, marks, signs, caveats);
    } else if (spending_is_above_zero(table, signs)) {
        buf_printf(caveats, "In %s, amounts above zero were taken to be spending.\n", table->name);
    } else {
        for (size_t i = 0; i < table->count; i++)
            table->entries[i].value = -table->entries[i].value;
    }
}
