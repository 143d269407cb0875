#include "agents/inside/compute/signs.h"

/* Rows that are nearly always money coming in, which show what a sign means in a file. */
static const char incoming_words[] =
    "salary|payroll|wages|refund|thank you|thankyou|payment received|interest paid|interest earned|"
    "gross interest|direct dep*|gehalt|lohn|gutschrift|erstattung|salaire|remboursement|nomina|"
    "devolucion";
static const char card_words[] = "card|creditcard|visa|mastercard|amex|kreditkarte|carte|tarjeta";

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
    if (folded_has(table->about, "saving*|spar*|tagesgeld*|epargne|livret|ahorro*"))
        return false;
    if (!table->layout.has_balance || folded_has(table->about, card_words))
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

void signs_settle(struct table *table, const enum direction *marks, struct buf *caveats)
{
    table->directed = true;
    if (table->layout.paid_in != NO_COLUMN || table->layout.amount == NO_COLUMN ||
        table->layout.columns[table->layout.amount].role == ROLE_OUT)
        return;
    struct signs signs = count_signs(table, marks);
    if (signs.below == 0) {
        table->directed = signs.marked_out + signs.marked_in > 0;
        if (table->directed)
            follow_marks(table, marks, signs);
    } else if (spending_is_above_zero(table, signs)) {
        buf_printf(caveats, "In %s, amounts above zero were taken to be spending.\n", table->name);
    } else {
        for (size_t i = 0; i < table->count; i++)
            table->entries[i].value = -table->entries[i].value;
    }
}
